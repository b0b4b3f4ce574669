"""The reliability index of a beam designed with a factor φ, and the φ that reaches a target.

Failure is θ·M(fc, fy, ffu, Ef) < D + L, where θ is the model's lognormal error on unseen studies. θ is integrated
exactly, and the six other variables by importance sampling on a Sobol sequence.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import optimize, special, stats

from hybridbeam.design.settings import Settings, Statistics, Variable
from hybridbeam.mechanics import Beams, Floats, section
from hybridbeam.models.evidence import FAMILIES, Predictor

SAMPLES = 2**13
WIDENING = 1.6  # of the sampled standard normals, to reach the tails
MATERIALS = ("fc", "fy", "ffu", "Ef")
PHIS = np.linspace(0.1, 1.1, 21)
SECTIONS_PER_MODE = 6


def over_nominal(variable: Variable, z: Floats) -> Floats:
    """The variable over its nominal value, at the quantile of the standard normal z."""
    mean, cov = variable.bias, variable.cov
    if variable.distribution == "normal" or not cov:
        return np.maximum(mean * (1 + cov * z), 0.05)
    if variable.distribution == "lognormal":
        sigma = np.sqrt(np.log1p(cov**2))
        return mean * np.exp(sigma * z - sigma**2 / 2)
    if variable.distribution == "gumbel":
        return mean * (1 - cov * np.sqrt(6) / np.pi * (np.log(-special.log_ndtr(z)) + np.euler_gamma))
    shape = optimize.brentq(lambda k: special.gamma(1 + 2 / k) / special.gamma(1 + 1 / k) ** 2 - 1 - cov**2, 1, 1e7)
    return mean / special.gamma(1 + 1 / shape) * (-special.log_ndtr(-z)) ** (1 / shape)


@cache
def _samples(statistics: Statistics) -> tuple[dict[str, Floats], Floats]:
    z = WIDENING * special.ndtri(stats.qmc.Sobol(len(Statistics.model_fields), seed=0).random(SAMPLES).T)
    weights = np.exp(-(z**2).sum(axis=0) * (1 - WIDENING**-2) / 2)
    return {
        name: over_nominal(variable, row) for (name, variable), row in zip(statistics, z, strict=True)
    }, weights / weights.sum()


def indices(
    strength: Callable[[Beams], Floats], beam: Beams, error: Sequence[float], phis: Floats, settings: Settings
) -> Floats:
    """β for each φ (rows) and load ratio (columns), when one beam's factored load is φ times its nominal strength."""
    drawn, weights = _samples(settings.statistics)
    copies = beam[np.zeros(SAMPLES, int)]
    resistance = strength(copies.scaled(**{name: drawn[name] for name in MATERIALS}))
    ratios = np.array(settings.reliability.load_ratios)[:, None]
    load = (drawn["dead"] + ratios * drawn["live"]) / np.maximum(1.4, 1.2 + 1.6 * ratios)
    shortfall = np.log(np.maximum(load, 1e-9) * strength(beam) / resistance) - error[0]
    failure = special.ndtr((np.log(phis)[:, None, None] + shortfall) / max(error[1], 1e-3)) @ weights
    return -special.ndtri(failure.clip(1e-300, 1 - 1e-12))


@dataclass(frozen=True)
class Curve:
    """The lowest β over the load ratios and the reference sections of one failure mode, at each of PHIS."""

    lowest: Floats

    def phi(self, target: float) -> float:
        """Rounded down to a hundredth; zero if even the smallest falls short."""
        return float(np.floor(100 * np.exp(np.interp(-target, -self.lowest, np.log(PHIS), left=-np.inf))) / 100)


def curves(model: Predictor, reference: Beams, settings: Settings) -> dict[str, Curve]:
    """For each failure mode of section analysis, from a few sections spread over its shares of FRP."""
    mode, found = section(reference).mode, {}
    order = np.argsort(reference.Af * reference.ffu * reference.df / reference.plastic_moment, kind="stable")
    for name in sorted(set(mode)):
        rows = order[mode[order] == name]
        betas = []
        for row in np.unique(rows[np.linspace(0, len(rows) - 1, SECTIONS_PER_MODE).astype(int)]):
            beam = reference[row : row + 1]
            error = model.evidence.families[FAMILIES[int(beam.bonded[0])]].error(name)
            betas.append(indices(model.model.strength, beam, error, PHIS, settings).min(axis=1))
        found[name] = Curve(np.min(betas, axis=0))
    return found
