"""The models that need no training. They import neither scikit-learn nor MLflow.

Their constants are in builtin.json, which `make constants` writes.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from hybridbeam.mechanics import CODES, Beams, Capacity, Floats, section
from hybridbeam.models.builtin_equation import BuiltInEquation
from hybridbeam.models.evidence import FAMILIES, Evidence, Predictor
from hybridbeam.models.features import features
from hybridbeam.models.model import Model

CONSTANTS = Path(__file__).with_name("builtin.json")


@cache
def constants() -> dict[str, Any]:
    return json.loads(CONSTANTS.read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Analysis(Model):
    """Mechanics as it stands."""

    summary: str
    analyse: Callable[[Beams], Capacity]

    def strength(self, beams: Beams) -> Floats:
        return self.analyse(beams).Mu

    def failure(self, beams: Beams) -> Capacity:
        return self.analyse(beams)


def log_correction(at: Capacity, corrections: dict[str, Any]) -> Floats:
    logs = np.zeros(len(at.beams))
    for family, correction in corrections.items():
        rows = at.beams.bonded == FAMILIES.index(family)
        if rows.any():
            terms = correction["terms"]
            slope, centre, low, high = np.array(list(terms.values())).T
            linear = correction["intercept"] + np.nan_to_num(features(at, terms).clip(low, high) - centre) @ slope
            logs = np.where(rows, linear * (at.frp_share if family == "bars" else 1), logs)
    return logs


class Default(Model):
    summary = "Section analysis with a small correction from public tests"

    def strength(self, beams: Beams) -> Floats:
        at = section(beams)
        return at.Mu * np.exp(log_correction(at, constants()["corrections"]))


EQUATION = BuiltInEquation()
MECHANICS = {
    "section": Analysis("Section analysis: plane strain, up to crushing or the FRP's limit", section),
    **{
        name: Analysis(f"The stress block of {code.title}, extended to hybrid beams", code)
        for name, code in CODES.items()
    },
}
BUILT_IN: dict[str, Default | Analysis | BuiltInEquation] = {"default": Default(), **MECHANICS, "equation": EQUATION}


@cache
def predictor(name: str) -> Predictor:
    return Predictor(name, BUILT_IN[name], Evidence.from_dict(constants()["evidence"][name]))
