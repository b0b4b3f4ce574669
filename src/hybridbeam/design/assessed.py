"""One beam's results, as the command line, the web page and the calculation sheet show them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from hybridbeam.beams.units import Units, sign
from hybridbeam.mechanics import Beams, ratio_to_balanced
from hybridbeam.models.evidence import Predictor

if TYPE_CHECKING:
    from hybridbeam.design.strength import DesignStrength


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


@dataclass(frozen=True)
class Assessed:
    """One beam, with all that is known of it. Moments are in kN·m."""

    model: Predictor
    section: Beams
    prediction: pd.Series  # see `answer`
    level: int
    notes: list[str]
    design: "DesignStrength | None" = None  # if it was asked for and the beam has one

    def summary(self, units: Units) -> dict[str, Any]:
        """For JSON."""
        unit, factor, ratio = units.name("kNm"), units.factor("kNm"), ratio_to_balanced(self.section)[0]
        moments = {f"Mu_{end}_{unit}": _number(self.prediction[end] / factor) for end in ("pred", "low", "high")}
        design = {f"design_strength_{unit}": float(self.design.value[0] / factor)} if self.design else {}
        return {
            "model": self.model.name,
            **moments,
            "level": self.level,
            "mode": self.prediction["mode"],
            "ratio_to_balanced": _number(ratio),
            "in_range": not self.prediction["outside"],
            "outside": self.prediction["outside"],
            **design,
            "unit": sign(unit),
            "notes": self.notes,
        }
