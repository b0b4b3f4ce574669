"""Bars for a required moment."""

from typing import TYPE_CHECKING

import pandas as pd

from hybridbeam.api.predicting import LEVEL, ModelName, load_model, model_notes
from hybridbeam.beams.typed import BY_SYMBOL, Beam, read_beam, read_value
from hybridbeam.beams.units import Units
from hybridbeam.errors import InputError
from hybridbeam.mechanics import Beams
from hybridbeam.models.prediction import NO_TESTS, answer

if TYPE_CHECKING:
    from hybridbeam.design.settings import Settings

DESIGN_INPUTS = ("b", "h", "fc", "fy", "Ef", "ffu")


def design_bars(
    moment: float | str,
    beam: Beam,
    model: ModelName = "default",
    *,
    units: str = "si",
    bars: str | None = None,
    count: int = 5,
    settings: "Settings | None" = None,
) -> pd.DataFrame:
    """The cheapest layouts for a factored moment. `beam` has b, h, fc, fy, Ef and ffu; `bars` is metric or us."""
    from hybridbeam.design.layouts import BARS, layouts
    from hybridbeam.design.settings import load_settings
    from hybridbeam.design.strength import SCOPE

    shown, predictor = Units(units), load_model(model)
    bars = bars or ("us" if units == "us" else "metric")
    if bars not in BARS or count < 1:
        raise InputError(f"bars must be {' or '.join(BARS)}, and the count at least 1")
    if "bars" not in predictor.evidence.families:
        raise InputError(NO_TESTS["bars"], "model")
    given = {symbol: read_value(symbol, beam.get(symbol, ""), shown) for symbol in DESIGN_INPUTS}
    moment = read_value("Mu", moment, shown, "moment")
    read_beam(given | {"h": 500, "d": 400, "As": 100, "Af": 100}, Units())  # the materials must agree with each other
    given["Ef"] *= 1e3
    found = layouts(predictor, moment, given, bars, settings or load_settings(), shown).head(count)

    s = Beams.of(**given, **{name: found[BY_SYMBOL[name].name] for name in ("As", "Af", "ds", "df")})
    found["outside"] = answer(predictor, s, LEVEL, {})["outside"]
    notes = [*model_notes(predictor, found, {}, None), SCOPE]
    for name in [name for name in found if name.endswith(("_kNm", "_mm2", "_mm"))]:
        symbol, _, unit = name.rpartition("_")
        found = found.assign(**{name: found[name] / shown.factor(unit)}).rename(
            columns={name: f"{symbol}_{shown.name(unit)}"}
        )
    found.attrs["notes"] = notes
    return found
