"""Predictions for a table of beams."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd

from hybridbeam.beams.reading import Options, Reading, interpret, read
from hybridbeam.beams.schema import MEASURED, beams_of, values
from hybridbeam.beams.units import Units
from hybridbeam.errors import InputError
from hybridbeam.mechanics import Floats
from hybridbeam.models import builtin
from hybridbeam.models.evidence import FAMILIES, Predictor
from hybridbeam.models.prediction import NO_TESTS, answer

if TYPE_CHECKING:
    pass

Table: TypeAlias = pd.DataFrame | str | os.PathLike[str]
ModelName = str | Predictor

LEVEL = 90  # percent, unless another is asked for
BATCH = 100_000  # rows at a time, which bounds the memory


def load_model(model: ModelName) -> Predictor:
    """A built-in model, a registered name, or an MLflow model URI."""
    if isinstance(model, Predictor):
        return model
    if model in builtin.BUILT_IN:
        return builtin.predictor(model)
    from hybridbeam.tracking.registry import predictor

    return predictor(model)


def read_table(table: Table, options: Options) -> Reading:
    return interpret(table, options) if isinstance(table, pd.DataFrame) else read(Path(table), options)


def control_beams(model: Predictor, tests: Table | None, options: Options) -> dict[str, Floats]:
    """log(test / predicted) of the user's own tests, by family."""
    if tests is None:
        return {}
    reading = read_table(tests, replace(options, sheet=None, measured=True))
    try:
        table = reading.valid()
    except InputError as error:
        raise InputError(f"control beams: {error}") from None
    if "study" in table and table["study"].nunique() > 1:
        raise InputError(f"control beams must be from one series, and these name {table['study'].nunique()} studies")
    s = beams_of(table)
    log_ratio = np.log(table[MEASURED.name].to_numpy() / model.model.strength(s))
    if (np.abs(log_ratio) > np.log(3)).any():
        row = table.index[np.abs(log_ratio).argmax()]
        raise InputError(
            f"control beams: the moment in row {row} is over three times off its prediction. Check its unit"
        )
    found = {family: log_ratio[s.bonded == index] for index, family in enumerate(FAMILIES) if (s.bonded == index).any()}
    for family in found.keys() - model.evidence.families.keys():
        raise InputError(f"control beams: {NO_TESTS[family]}")
    return found


def model_notes(model: Predictor, table: pd.DataFrame, controls: Mapping[str, Floats], level: int | None) -> list[str]:
    """A level that was asked for and that the tests cannot support is an error. The default one is only left out."""
    notes, bars = list(model.evidence.notes), model.evidence.families.get("bars")
    bonded = (values(table, "tf_mm") > 0) & (values(table, "Af_mm2") > 0)
    for family in {FAMILIES[int(each)] for each in np.unique(bonded)} & model.evidence.families.keys():
        if refusal := model.evidence.families[family].scatter.refusal(LEVEL if level is None else level):
            if level is not None:
                raise InputError(refusal)
            notes.append(f"No interval is given: {refusal}")
    with_steel = (values(table, "As_mm2") > 0) & ~bonded
    if bars and bars.ranges["rho_s_pct"][1] == 0 and with_steel.any():
        notes.append(
            "For beams with steel bars, any correction and the interval come from tests with FRP bars alone: "
            "no test behind this model has both."
        )
    for family, seen in controls.items():
        shift = model.evidence.families[family].scatter.interval(controls=seen)[0]
        notes.append(f"{len(seen)} control beams shift the predictions for {family} by {np.expm1(shift):+.1%}.")
    return notes


def predict(
    table: Table,
    model: ModelName = "default",
    *,
    calibrate: Table | None = None,
    level: int | None = None,
    units: str = "si",
    options: Options | None = None,
) -> pd.DataFrame:
    """The table, with each beam's predicted strength: a mean, not a design strength.

    Adds `Mu_pred_kNm`, `Mu_low_kNm`, `Mu_high_kNm` (or `_kipft`), `mode`, `in_range`, `outside` and `error`. A row that
    cannot be computed has only its `error`. `calibrate` holds tests from the same series. What else the user should
    know is in the result's `attrs["notes"]`.
    """
    shown, options, predictor = Units(units), options or Options(), load_model(model)
    reading, controls = read_table(table, options), control_beams(predictor, calibrate, options)
    beams = reading.table
    possible = np.setdiff1d(np.arange(len(beams)), reading.problems.index, assume_unique=True)
    notes = model_notes(predictor, beams.filter(["As_mm2", "Af_mm2", "tf_mm"]).iloc[possible], controls, level)
    batches = np.array_split(possible, len(possible) // BATCH + 1)
    found = pd.concat(
        [answer(predictor, beams_of(beams.iloc[rows]), level or LEVEL, controls).set_axis(rows) for rows in batches]
    )
    found = found.reindex(np.arange(len(beams)))

    added: dict[str, Any] = {
        f"Mu_{end}_{shown.name('kNm')}": found[end] / shown.factor("kNm") for end in ("pred", "low", "high")
    }
    added["mode"] = found["mode"]
    added |= dict(found.filter(regex="^p_").items())  # each mode's probability
    added["in_range"] = found["outside"].eq("").astype("boolean").mask(found["pred"].isna())
    added["outside"] = found["outside"].fillna("")
    added["error"] = found["error"].fillna(reading.messages()).fillna("")
    if predictor.evidence.simulated:
        added["basis"] = "simulated"

    def own_name(name: Any) -> Any:
        """A column of the user's that has one of our names is kept under another."""
        taken, new = {*added, *reading.given.columns}, name
        while name in added and new in taken:
            new = f"{new}_input"
        return new

    result = reading.given.rename(columns=own_name).reset_index(drop=True).assign(**added).set_axis(reading.given.index)
    unused = [str(name) for name in reading.given.columns if str(name).strip() not in reading.understood and name != ""]
    listed = [f"Columns that only pass through: {', '.join(unused)}."] * bool(unused)
    result.attrs["notes"] = [*reading.notes, *listed, *notes]
    return result
