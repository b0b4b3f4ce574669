"""The design strength: the lower of a calibrated φ times the model, and an ACI-style φ times the stress block."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from hybridbeam.design.reliability import curves
from hybridbeam.design.settings import Settings
from hybridbeam.mechanics import Beams, Floats, aci, ratio_to_balanced, section
from hybridbeam.models.design_range import design_sections
from hybridbeam.models.evidence import Predictor

SCOPE = (
    "Flexural strength only. Shear, deflection, cracking, creep rupture, fatigue, anchorage and fire are not checked, "
    "and this is not a code check."
)


@dataclass(frozen=True)
class DesignStrength:
    """All with the environmental factor on ffu, as in `reduced`. Moments are in kN·m."""

    reduced: Beams
    mode: np.ndarray
    model_phi: Floats
    model_moment: Floats
    aci_phi: Floats
    aci_moment: Floats

    @property
    def value(self) -> Floats:
        return np.minimum(self.model_phi * self.model_moment, self.aci_phi * self.aci_moment)


@lru_cache(maxsize=32)
def calibrated_phi(model: Predictor, settings: Settings) -> dict[str, float]:
    """For each failure mode, over the design range and the load ratios."""
    found = curves(model, design_sections(400, seed=0, ends=True), settings)
    return {mode: curve.phi(settings.reliability.target_index) for mode, curve in found.items()}


def aci_phi(s: Beams, settings: Settings) -> Floats:
    """Rises linearly from the balanced ratio to 1.4 times it."""
    ratio = np.nan_to_num(ratio_to_balanced(s), nan=np.inf)
    return np.interp(ratio, [1, 1.4], [settings.factors.phi_tension, settings.factors.phi_compression])


def design_strength(model: Predictor, s: Beams, settings: Settings) -> DesignStrength:
    """For beams with bars. Bonded FRP has none."""
    if s.bonded.any():
        raise ValueError("bonded FRP has no design strength")
    reduced = s.scaled(ffu=settings.factors.environment)
    mode, phis = section(reduced).mode, calibrated_phi(model, settings)
    model_phi = np.select([mode == name for name in phis], list(phis.values()))
    return DesignStrength(
        reduced, mode, model_phi, model.model.strength(reduced), aci_phi(reduced, settings), aci(reduced).Mu
    )


def minimum_tension(s: Beams) -> Floats:
    """The least As·fy + Af·ffu, in N. This is our extension of the FRP rule, and its floor of 2.3 is unconfirmed."""
    return np.maximum(0.41 * np.sqrt(s.fc), 2.3) * s.b * s.d
