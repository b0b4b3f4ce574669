"""A model's answer for a batch of beams: strength, interval, failure mode, and what lies outside its range."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from hybridbeam.mechanics import MODES, Beams, Floats
from hybridbeam.models.evidence import Predictor, by_family
from hybridbeam.models.ranges import in_words

NO_TESTS = {"bars": "no test behind this model has bars alone", "bonded": "no test behind this model has bonded FRP"}
COLUMNS = {"pred": float, "low": float, "high": float, "mode": "str", "outside": "str", "error": "str"}


def _for_family(predictor: Predictor, beams: Beams, family: str, level: int, controls: Floats) -> pd.DataFrame:
    if family not in predictor.evidence.families:
        return pd.DataFrame({"error": NO_TESTS[family]}, range(len(beams)))
    model, evidence = predictor.model, predictor.evidence.families[family]
    strength = model.strength(beams)
    factors = np.exp(evidence.scatter.interval(level, controls))
    answers = pd.DataFrame(strength[:, None] * factors, columns=["pred", "low", "high"])
    answers["mode"] = pd.array(MODES, dtype="str").take(model.failure(beams).mode_index)
    answers["outside"] = in_words(evidence.outside(beams) | model.outside(beams), len(beams))
    if (unsound := ~(np.isfinite(strength) & (strength > 0))).any():
        answers.loc[unsound] = np.nan
        answers.loc[unsound, "error"] = "the model gives no positive strength"
    return answers


def answer(predictor: Predictor, beams: Beams, level: int, controls: Mapping[str, Floats]) -> pd.DataFrame:
    """COLUMNS for each beam, with moments in kN·m. `controls` are the log ratios of control beams, by family."""
    parts = [pd.DataFrame()]
    for family, rows in by_family(beams).items():
        own = beams if len(rows) == len(beams) else beams[rows]
        parts.append(_for_family(predictor, own, family, level, controls.get(family, np.empty(0))).set_axis(rows))
    return pd.concat(parts).reindex(np.arange(len(beams)), columns=list(COLUMNS)).astype(COLUMNS)
