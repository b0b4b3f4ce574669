"""The width of cracks at the tension face, by Frosch's formula."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hybridbeam.beams.bars import parse_bars
from hybridbeam.design.settings import Service
from hybridbeam.mechanics import Beams, Flags, Floats
from hybridbeam.mechanics.cracked import Cracked

ONE_ROW = 10  # mm. Layers whose depths differ by less lie side by side.


@dataclass(frozen=True)
class Cracks:
    """In mm. The spacing and the width are NaN where the check cannot be made."""

    at_steel: Flags  # whether the steel's bond factor and limit hold
    number: Floats  # of bars in the outermost row; NaN unless all are named
    by_spacing: Flags  # whether they are named by their spacing
    spacing: Floats
    width: Floats
    limit: Floats


def crack_width(strain: Floats, bond: Floats, cover: Floats, spacing: Floats | float) -> Floats:
    """w = 2·ε·β·kb·√(dc² + s²/4). `strain` is ε·β, that of the tension face, and `cover` is to the bars' centres."""
    return 2 * strain * bond * np.hypot(cover, spacing / 2)


def _counts(names: np.ndarray) -> tuple[Floats, Floats]:
    """The bars that each name counts, and those that it puts in each mm of width. NaN for no name."""
    codes, distinct = pd.factorize(names)
    parsed = [parse_bars(name) for name in distinct]
    counted = np.array([bars.number(0) if bars else np.nan for bars in parsed])
    in_a_mm = np.array([bars.number(1) if bars else np.nan for bars in parsed]) - counted
    return counted[codes], in_a_mm[codes]


def _outermost_row(beams: Beams) -> tuple[Floats, Flags]:
    """The number of its bars, and whether any are named by their spacing."""
    number, by_spacing = np.zeros(len(beams)), np.zeros(len(beams), bool)
    for layers in beams.steel, beams.frp:
        for area, depth, names in zip(layers.area, layers.depth, layers.bars, strict=True):
            in_row = (area > 0) & (depth > beams.deepest - ONE_ROW)
            if in_row.any():
                counted, in_a_mm = _counts(names)
                number += np.where(in_row, counted + in_a_mm * beams.b, 0)
                by_spacing |= in_row & (in_a_mm > 0)
    return number, by_spacing


def cracks(section: Cracked, moment: Floats, rules: Service) -> Cracks:
    """The cover at the sides is taken as that below. With steel and FRP side by side, the stricter rule holds.

    Where the bars are not named, the result stands only if it holds at any spacing: a pass with two bars in the
    corners, or a failure with bars that touch.
    """
    beams = section.beams
    steel_outside, frp_outside = (layers.deepest > beams.deepest - ONE_ROW for layers in (beams.steel, beams.frp))
    steel_is_stricter = rules.bond_steel / rules.crack_steel_mm >= rules.bond_frp / rules.crack_frp_mm
    at_steel = steel_outside & (~frp_outside | steel_is_stricter)
    bond = np.where(at_steel, rules.bond_steel, rules.bond_frp)
    limit = np.where(at_steel, rules.crack_steel_mm, rules.crack_frp_mm)
    strain, cover = section.curvature(moment) * (beams.h - section.c), beams.h - beams.deepest

    number, by_spacing = _outermost_row(beams)
    corners = np.maximum(beams.b - 2 * cover, 0)
    spacing = np.select(
        [
            by_spacing | (number == 1),
            number > 1,
            crack_width(strain, bond, cover, corners) <= limit,
            crack_width(strain, bond, cover, 0) > limit,
        ],
        [beams.b / number, corners / np.maximum(number - 1, 1), corners, 0],
        np.nan,
    )
    return Cracks(at_steel, number, by_spacing, spacing, crack_width(strain, bond, cover, spacing), limit)
