"""The strength with each material's own code factor: φs·Ms + φf·Mf. No code covers hybrid beams."""

from dataclasses import dataclass, replace

import numpy as np

from hybridbeam.design.settings import Factors
from hybridbeam.mechanics import Beams, Capacity, Floats
from hybridbeam.mechanics.codes import aci_block
from hybridbeam.mechanics.layers import TOP
from hybridbeam.mechanics.stress_block import block_area, stress_block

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


def in_equilibrium(at: Capacity) -> Capacity:
    """Where the FRP fails first, the block at the balanced axis holds more compression than there is tension.

    Steel in compression then keeps only its share of the true force. The rest would add a moment that is not there.
    """
    block = aci_block(at.beams.fc)
    pushing, pulling = np.minimum(at.steel_forces, 0), np.maximum(at.steel_forces, 0)
    tension = pulling.sum(axis=0) + at.frp_forces.sum(axis=0)
    compression = block.stress * block_area(at.beams, block.beta * at.c) - pushing.sum(axis=0)
    return replace(at, steel_forces=pulling + pushing * np.where(at.frp_fails, tension / compression, 1))


def factored(beams: Beams, factors: Factors) -> Factored:
    """φs follows the strain of the deepest steel (ACI 318-19), and φf that of the most strained FRP (440.11-22)."""
    at = in_equilibrium(stress_block(beams, aci_block(beams.fc)))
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


def with_useful_top_steel(beams: Beams, factors: Factors) -> Beams:
    """Top steel that lies below the concrete's resultant can lower the factored strength. It is then left out."""
    if TOP not in beams.steel.labels:
        return beams
    without = replace(beams, steel=beams.steel.without_top())
    with_top, without_top = (by_basis(factored(each, factors), factors).max(axis=0) for each in (beams, without))
    counted = np.ones_like(beams.steel.area)
    counted[-1] = with_top >= without_top
    return replace(beams, steel=beams.steel.scaled(area=counted))
