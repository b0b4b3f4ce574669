"""The strength with each material's own code factor: φs·Ms + φf·Mf. No code covers hybrid beams."""

from dataclasses import dataclass

import numpy as np

from hybridbeam.design.settings import Factors
from hybridbeam.mechanics import Beams, Capacity, Floats
from hybridbeam.mechanics.codes import aci_block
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


def by_basis(whole: Factored, factors: Factors) -> Floats:
    """The factored moment (kN·m), with a row for each of BASES. It is zero where a basis does not apply."""
    beams, moment = whole.at.beams, whole.moment
    has_steel, has_frp = beams.steel.deepest > 0, beams.frp.deepest > 0
    moments = moment * np.array([has_steel & has_frp, ~has_frp, ~has_steel])
    rows = np.flatnonzero(has_steel & has_frp)
    if len(rows):
        both = beams[rows]
        moments[1, rows] = factored(both.scaled(Af=0), factors).moment
        moments[2, rows] = factored(both.scaled(As=0), factors).moment
    return moments
