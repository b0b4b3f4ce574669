"""Real bars for a required moment: one layer of FRP outside, and one of steel inside it."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hybridbeam.beams.units import INCH, Units
from hybridbeam.beams.validation import MAX_RATIO
from hybridbeam.design.settings import Settings
from hybridbeam.design.strength import design_strength, minimum_tension
from hybridbeam.errors import InputError
from hybridbeam.mechanics import Beams, aci, section
from hybridbeam.models.evidence import Predictor

_US_INCHES = {
    3: (0.375, 0.11),
    4: (0.5, 0.2),
    5: (0.625, 0.31),
    6: (0.75, 0.44),
    7: (0.875, 0.6),
    8: (1, 0.79),
    9: (1.128, 1),
    10: (1.27, 1.27),
}

# Diameter (mm) and area (mm²), for steel and FRP alike.
BARS: dict[str, dict[str, tuple[float, float]]] = {
    "metric": {f"Ø{d}": (d, np.pi * d * d / 4) for d in (8, 10, 12, 14, 16, 20, 25, 28, 32)},
    "us": {f"#{number}": (d * INCH, area * INCH**2) for number, (d, area) in _US_INCHES.items()},
}
WIDEST_SPACING = 300  # mm, between the centres of neighbouring bars


def _layers(width: float, bars: str, settings: Settings) -> pd.DataFrame:
    """Every row of two or more equal bars that fits in the clear width."""
    rows = [
        {"bars": f"{count} {name}", "count": count, "diameter": diameter, "area": count * area}
        for name, (diameter, area) in BARS[bars].items()
        for count in range(2, int(width // diameter) + 1)
        if count * diameter + (count - 1) * max(settings.detailing.spacing_mm, diameter) <= width
        and (width - diameter) / (count - 1) <= WIDEST_SPACING
    ]
    return pd.DataFrame(rows, columns=["bars", "count", "diameter", "area"])


def layouts(
    model: Predictor, moment: float, given: Mapping[str, float], bars: str, settings: Settings, units: Units
) -> pd.DataFrame:
    """Those that work, cheapest first. `given` has b, h, fc, fy, Ef and ffu, in mm and MPa."""
    detailing, prices = settings.detailing, settings.prices
    edge = detailing.cover_mm + detailing.stirrup_mm
    layers = _layers(given["b"] - 2 * edge, bars, settings)
    if layers.empty:
        raise InputError("No layout works: the width limits it. Two bars do not fit inside the cover and stirrups", "b")
    frp, steel = (layers.iloc[rows.ravel()].reset_index(drop=True) for rows in np.indices((len(layers),) * 2))
    gap = np.maximum(detailing.spacing_mm, np.maximum(frp["diameter"], steel["diameter"]))
    df = given["h"] - edge - frp["diameter"] / 2
    ds = df - frp["diameter"] / 2 - gap - steel["diameter"] / 2
    fits = (ds > max(given["h"] / 2, 40)) & (np.maximum(frp["area"], steel["area"]) < MAX_RATIO * given["b"] * ds)
    if not fits.any():
        raise InputError("No layout works: the height limits it. Two layers do not fit in its lower half", "h")
    frp, steel = frp[fits], steel[fits]

    s = Beams.of(**given, ds=ds[fits], df=df[fits], As=steel["area"], Af=frp["area"])
    strength = design_strength(model, s, settings)
    reduced = strength.reduced
    enough = reduced.As * reduced.fy + reduced.Af * reduced.ffu >= minimum_tension(reduced)
    yield_strains = np.minimum(section(reduced).eps_s, aci(reduced).eps_s) * s.Es / s.fy
    ductile, strong = yield_strains >= 1, strength.value >= moment
    works = enough & ductile & strong
    if not works.any():
        raise InputError(f"No layout works: {_limit(strength.value, enough, ductile, strong, units)}", "moment")

    volume_cost = (prices.steel_per_litre * s.As + prices.frp_per_litre * s.Af) / 1e3
    found = pd.DataFrame(
        {
            "frp": frp["bars"],
            "steel": steel["bars"],
            "cost": volume_cost + prices.fixing_per_metre * (frp["count"] + steel["count"]),
            "design_strength_kNm": strength.value,
            "mode": strength.mode,
            "steel_strain_over_yield": yield_strains,
            "Af_mm2": s.Af,
            "As_mm2": s.As,
            "df_mm": s.df,
            "ds_mm": s.ds,
        }
    )
    return found[works].sort_values(["cost", "design_strength_kNm"], ascending=[True, False], ignore_index=True)


def _limit(strength: np.ndarray, enough: np.ndarray, ductile: np.ndarray, strong: np.ndarray, units: Units) -> str:
    if not enough.any():
        return "the width limits it. The bars that fit are less than the minimum reinforcement"
    if not (enough & ductile).any():
        return "ductility limits it. In no layout does the steel yield before failure. Deepen the section, or lower fy"
    most = units.show(strength[enough & ductile].max(), "kNm")
    if strong.any():
        return f"ductility limits it. With steel that yields, the most is {most}. Deepen the section, or raise fc"
    return f"the section's size limits it. With the bars that fit and steel that yields, the most is {most}. Enlarge it"
