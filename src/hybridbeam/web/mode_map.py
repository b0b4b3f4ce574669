"""Where the failure mode changes, over the ratios of steel and FRP, for one beam's section and materials."""

from typing import Any

import numpy as np

from hybridbeam.mechanics import MODES, Beams
from hybridbeam.models.model import Model

STEPS = 60


def mode_map(beam: Beams, model: Model) -> dict[str, Any]:
    """`cells[row][column]` indexes `modes`. Rows rise in ρf and columns in ρs, from zero to `most`, in percent."""
    gross = (beam.b * beam.d)[0] / 100
    here = [float(beam.As[0] / gross), float(beam.Af[0] / gross)]
    most = [
        float(np.ceil(max(2 * ratio, least) * 5) / 5)
        for ratio, least in zip(here, (2, 0.4 if beam.bonded[0] else 2), strict=True)
    ]
    rho_s, rho_f = (grid.ravel() for grid in np.meshgrid(*((np.arange(STEPS) + 0.5) / STEPS * each for each in most)))
    s = Beams.of(**beam.by_symbol() | {"As": rho_s * gross, "Af": rho_f * gross})
    at = model.failure(s)
    cells = np.where(at.eps_s < s.fy / s.Es, len(MODES), at.mode_index)
    return {
        "modes": [*MODES, "steel does not yield"],
        "cells": cells.reshape(STEPS, STEPS).tolist(),
        "most": most,
        "beam": here,
    }
