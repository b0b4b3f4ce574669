"""The checks of a beam in bending, at failure and in service: each a demand, a limit and their ratio."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from hybridbeam.design.cracks import Cracks, cracks
from hybridbeam.design.deflections import Deflections, deflections
from hybridbeam.design.demands import Demands
from hybridbeam.design.factored import yield_strain
from hybridbeam.design.settings import Minimum, Service, Settings
from hybridbeam.design.strength import INPUTS, NO_YIELD, SCOPE, DesignStrength, lowering_notes
from hybridbeam.mechanics import Beams, Flags, Floats
from hybridbeam.mechanics.cracked import Cracked, cracked
from hybridbeam.mechanics.gross import concrete_modulus

UNCHECKED = "Shear, anchorage, fatigue and fire are not checked, and this is not a code check."
GREATEST_RATIO = 99  # it stands for any more, as where the steel is not even in tension


@dataclass(frozen=True)
class Check:
    """The demand and the limit are NaN where they are not known."""

    title: str
    unit: str
    demand: Floats
    limit: Floats
    applies: Flags
    needs: str = ""  # to be made

    @cached_property
    def ratio(self) -> Floats:
        """NaN where the check is not made, or does not apply."""
        ratio = np.minimum(self.demand / np.maximum(self.limit, 1e-12), GREATEST_RATIO)
        return np.where(self.applies, ratio, np.nan)

    @property
    def not_made(self) -> Flags:
        return self.applies & np.isnan(self.ratio)


@dataclass(frozen=True)
class Verification:
    strength: DesignStrength
    demands: Demands
    section: Cracked
    cracks: Cracks
    deflections: Deflections
    checks: dict[str, Check]
    warnings: dict[str, Flags]  # the beams that each applies to

    @cached_property
    def ratios(self) -> Floats:
        """A row for each check, with zero where it is not made."""
        return np.nan_to_num([check.ratio for check in self.checks.values()])

    @property
    def utilisation(self) -> Floats:
        return self.ratios.max(axis=0)

    @property
    def governs(self) -> np.ndarray:
        return np.array([check.title for check in self.checks.values()], dtype=object)[self.ratios.argmax(axis=0)]

    @property
    def passes(self) -> Flags:
        """Every check that is made."""
        return self.utilisation <= 1


def least_area(beams: Beams, rules: Minimum) -> Floats:
    """In mm², of steel and FRP in the beam's own proportions: their shares of their own minimums add up to 1."""
    root = np.sqrt(beams.fc)
    steel = np.maximum(rules.steel_root * root, rules.steel_floor_MPa) * beams.b * beams.ds / beams.fy
    frp = np.maximum(rules.frp_root * root, rules.frp_floor_MPa) * beams.b * beams.df / beams.ffu
    return (beams.As + beams.Af) / (beams.As / steel + beams.Af / frp)


def sustained_shares(beams: Beams, fibre: np.ndarray, rules: Service) -> Floats:
    """The share of ffu that each FRP layer may sustain. Where the fibre is not known, it is the least of any.

    A beam names one fibre, so that of a further layer with a modulus of its own is not known.
    """
    by_fibre = rules.frp_stress.model_dump()
    least = min(by_fibre.values())
    named = np.select([fibre == name for name in by_fibre], list(by_fibre.values()), least)
    return np.where(beams.frp.modulus == beams.frp.modulus[0], named, least)


def _worst_layer(stresses: Floats, limits: Floats) -> tuple[Floats, Floats]:
    """The stress and the limit of the layer that is closest to its limit."""
    layer, beam = (stresses / limits).argmax(axis=0), np.arange(stresses.shape[1])
    return stresses[layer, beam], limits[layer, beam]


def verification(strength: DesignStrength, demands: Demands, settings: Settings) -> Verification:
    beams, rules = strength.reduced, settings.service
    section = cracked(beams, concrete_modulus(beams.fc, rules.modulus_root))
    cracking, bending = cracks(section, demands.service, rules), deflections(section, demands, rules)
    steel = _worst_layer(section.steel_stresses(demands.service), rules.steel_stress * beams.steel.strength)
    sustainable = sustained_shares(beams, demands.fibre, rules) * beams.frp.strength
    frp = _worst_layer(section.frp_stresses(demands.sustained), sustainable)
    always, has_steel, has_frp = np.ones(len(beams), bool), beams.As > 0, beams.Af > 0
    area = least_area(beams, settings.minimum), beams.As + beams.Af
    immediate = bending.immediate, beams.span / rules.span_over_deflection
    long_term = bending.long_term, beams.span / rules.span_over_long_term
    checks = {
        "strength": Check("strength", "kNm", demands.factored, strength.value, always, "M_factored"),
        "minimum": Check("minimum reinforcement", "mm2", *area, always),
        "yield": Check("steel yielding", "", yield_strain(beams), strength.whole.at.eps_s, has_steel),
        "steel_stress": Check("steel stress", "MPa", *steel, has_steel, "M_service"),
        "frp_stress": Check("FRP sustained stress", "MPa", *frp, has_frp, "M_sustained"),
        "crack": Check("crack width", "mm", cracking.width, cracking.limit, always, "M_service, h and named bars"),
        "deflection": Check("deflection", "mm", *immediate, always, "M_service, h and span"),
        "long_term": Check("long-term deflection", "mm", *long_term, always, "M_service, M_sustained, h and span"),
    }
    return Verification(
        strength, demands, section, cracking, bending, checks, _warnings(beams, demands, cracking, checks, rules)
    )


def _warnings(
    beams: Beams, demands: Demands, cracking: Cracks, checks: dict[str, Check], rules: Service
) -> dict[str, Flags]:
    short = rules.deep_span * beams.height
    unnamed = np.isnan(cracking.number)
    return {
        "This is a deep beam: plane sections do not stay plane, so these checks do not hold": (
            (beams.span <= short) | (beams.shear_span < short / 2)
        ),
        "The steel yields in service, so the true FRP stress, cracks and deflections are greater": (
            checks["steel_stress"].ratio * rules.steel_stress > 1
        ),
        "The service moment exceeds the factored moment": demands.service > demands.factored,
        "The bars are not named, so the crack width is the most that two or more can give": (
            unnamed & (checks["crack"].ratio <= 1)
        ),
        "The bars are not named, so the crack width is the least that they can give": (
            unnamed & (checks["crack"].ratio > 1)
        ),
        "The fibre is not named, so the lowest limit on sustained stress holds": (
            (demands.fibre == "") & (checks["frp_stress"].ratio > 0)
        ),
    }


def notes_on(verified: Verification, settings: Settings) -> list[str]:
    """What a reader has to be told of these beams' checks."""
    notes = [f"{text}." for text, applies in verified.warnings.items() if applies.any()]
    if verified.strength.brittle_steel.any():
        notes.append(NO_YIELD)
    if verified.checks["minimum"].ratio.max() > 1:
        notes.append("This beam has less than the minimum reinforcement, and may fail as soon as it cracks.")
    scope = SCOPE if np.isnan(verified.demands.service).all() else UNCHECKED
    return [*notes, *lowering_notes(verified.strength, settings), INPUTS, scope]
