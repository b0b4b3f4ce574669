"""The strength with each material's own code factor: φs·Ms + φf·Mf. No code covers hybrid beams."""

from dataclasses import dataclass, replace

import numpy as np

from hybridbeam.design.settings import Factors
from hybridbeam.mechanics import Beams, Capacity, Floats
from hybridbeam.mechanics.codes import aci_block
from hybridbeam.mechanics.layers import TOP
from hybridbeam.mechanics.stress_block import stress_block

BASES = ("steel and FRP", "steel alone", "FRP alone")


@dataclass(frozen=True)
class Factored:
    """ACI's stress block, with compression steel, and the two factors that its strains give."""

    at: Capacity
    phi_steel: Floats
    phi_frp: Floats

    @property
    def moment(self) -> Floats:
        """In kN·m."""
        return self.phi_steel * self.at.steel_moment + self.phi_frp * self.at.frp_moment


def yield_strain(beams: Beams) -> Floats:
    """Of the deepest steel; of layers at one depth, the greatest."""
    steel = beams.steel
    return (steel.strength / steel.modulus * (steel.depth >= steel.deepest) * (steel.area > 0)).max(axis=0)


def factored(beams: Beams, factors: Factors) -> Factored:
    """φs follows the strain of the deepest steel (ACI 318-19), and φf that of the most strained FRP (440.11-22)."""
    at = stress_block(beams, aci_block(beams.fc))
    past_yield = at.curvature * (beams.steel.deepest - at.c) - yield_strain(beams)
    return Factored(
        at,
        np.interp(
            past_yield, [0, factors.steel_ramp_strain], [factors.phi_steel_compression, factors.phi_steel_tension]
        ),
        np.interp(at.frp_use, [factors.frp_ramp_start, 1], [factors.phi_compression, factors.phi_tension]),
    )


def _with_steel(whole: Factored, factors: Factors) -> Floats:
    """The factored moments (kN·m) of the first two BASES."""
    beams, moment = whole.at.beams, whole.moment
    has_steel, has_frp = beams.steel.deepest > 0, beams.frp.deepest > 0
    moments = moment * np.array([has_steel & has_frp, ~has_frp])
    if (rows := has_frp & (beams.As > 0)).any():  # top steel alone is no beam
        moments[1, rows] = factored(beams[rows].scaled(Af=0), factors).moment
    return moments


def by_basis(beams: Beams, factors: Factors) -> tuple[Factored, Floats]:
    """The section with its steel and FRP together, and a row of moments (kN·m) for each of BASES, zero for none.

    Top steel that lies below the concrete's resultant can lower the factored strength. It is then left out.
    """
    whole = factored(beams, factors)
    moments, frp_alone = _with_steel(whole, factors), whole.moment * (beams.steel.deepest == 0)
    if (rows := (beams.steel.deepest > 0) & (beams.frp.deepest > 0)).any():
        frp_alone[rows] = factored(beams[rows].scaled(As=0), factors).moment
    if TOP in beams.steel.labels:
        without = _with_steel(factored(replace(beams, steel=beams.steel.without_top()), factors), factors)
        counted = np.ones(beams.steel.area.shape, bool)
        counted[-1] = moments.max(axis=0) >= np.maximum(without.max(axis=0), frp_alone * (beams.As == 0))
        if not counted.all():
            whole = factored(replace(beams, steel=beams.steel.scaled(area=counted)), factors)
            moments = np.where(counted[-1], moments, without)
    return whole, np.vstack([moments, frp_alone])
