"""All that is known of one typed beam."""

from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from hybridbeam.api.predicting import LEVEL, ModelName, Table, control_beams, load_model, model_notes
from hybridbeam.beams.reading import Options
from hybridbeam.beams.schema import beams_of
from hybridbeam.beams.typed import Beam, read_beam
from hybridbeam.beams.units import Units
from hybridbeam.design.assessed import Assessed
from hybridbeam.errors import InputError
from hybridbeam.models.prediction import answer

if TYPE_CHECKING:
    from hybridbeam.design.settings import Settings


def assess_beam(
    beam: Beam,
    model: ModelName = "default",
    *,
    calibrate: Table | None = None,
    level: int | None = None,
    units: str = "si",
    settings: "Settings | None" = None,
    options: Options | None = None,
) -> Assessed:
    """With `settings`, the design strength too. Control beams may lower it, but never raise it."""
    table, predictor = read_beam(beam, Units(units)), load_model(model)
    s, controls = beams_of(table), control_beams(predictor, calibrate, options or Options())
    prediction = answer(predictor, s, level or LEVEL, controls).iloc[0]
    if pd.notna(prediction["error"]):
        raise InputError(prediction["error"], "model")
    notes, strength = model_notes(predictor, table, controls, level), None
    if settings and s.bonded[0]:
        notes.append("Bonded FRP gets no design strength here: its tests scatter too widely.")
    elif settings:
        from hybridbeam.design.strength import SCOPE, design_strength, minimum_tension

        strength = design_strength(predictor, s, settings)
        lowering = min(1, prediction["pred"] / predictor.model.strength(s)[0])
        strength = replace(strength, model_moment=strength.model_moment * lowering)
        if s.As[0] * s.fy[0] + s.Af[0] * strength.reduced.ffu[0] < minimum_tension(s)[0]:
            notes.append("This beam has less than the minimum reinforcement, and may fail as soon as it cracks.")
        notes.append(SCOPE)
    return Assessed(predictor, s, prediction, level or LEVEL, notes, strength)
