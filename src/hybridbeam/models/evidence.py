"""What the tests behind a model show: its scatter, and the range that they cover."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from hybridbeam.beams.inputs import EIGHT_LABELS, eight_inputs
from hybridbeam.beams.specimens import Specimens
from hybridbeam.mechanics import Beams, Flags, Floats, section
from hybridbeam.models.model import Model
from hybridbeam.models.ranges import beyond
from hybridbeam.models.scatter import Scatter

FAMILIES = ("bars", "bonded")  # indexed by Beams.bonded. Their errors differ too much to be pooled.
RANGE_LABELS = EIGHT_LABELS | {"tf_mm": "tf (mm)", "flange": "flange width over web width"}
ENOUGH_STUDIES, ENOUGH_BEAMS = 5, 20  # for a failure mode to get a scatter of its own


def ranged_inputs(beams: Beams) -> dict[str, Floats]:
    """The inputs whose range is kept. An absent layer's materials have none."""
    inputs = eight_inputs(beams) | {"tf_mm": beams.tf, "flange": beams.flange_b / beams.b}
    for name in "fy_MPa", "Ef_GPa", "ffu_MPa", "tf_mm":
        inputs[name] = np.where(inputs[name] == 0, np.nan, inputs[name])
    return inputs


@dataclass(frozen=True)
class Family:
    """The evidence for beams with bars, or for those with bonded FRP."""

    scatter: Scatter
    ranges: dict[str, list[float]]
    modes: dict[str, list[float]]  # mean and standard deviation of log(test / predicted), by predicted failure mode

    @classmethod
    def of(cls, specimens: Specimens, predicted: Floats) -> Self:
        log_ratio, mode = np.log(specimens.Mu / predicted), section(specimens.beams).mode
        ranges, modes = {}, {}
        for name, values in ranged_inputs(specimens.beams).items():
            if not np.isnan(values).all():
                ranges[name] = [float(np.nanmin(values)), float(np.nanmax(values))]
        for name in sorted(set(mode)):
            scatter = Scatter.of(log_ratio[mode == name], specimens.study[mode == name])
            if scatter.studies >= ENOUGH_STUDIES and scatter.beams >= ENOUGH_BEAMS:
                modes[name] = [scatter.mean, scatter.total]
        return cls(Scatter.of(log_ratio, specimens.study), ranges, modes)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        ranges = {**stored["ranges"], "flange": stored["ranges"].get("flange", [1, 1])}  # format 1 had no flanges
        return cls(Scatter(**stored["scatter"]), ranges, stored["modes"])

    def error(self, mode: str) -> list[float]:
        return self.modes.get(mode, [self.scatter.mean, self.scatter.total])

    def outside(self, beams: Beams) -> dict[str, Flags]:
        return beyond(ranged_inputs(beams), self.ranges, "tested", RANGE_LABELS)


@dataclass(frozen=True)
class Evidence:
    families: dict[str, Family]
    notes: list[str]  # what every prediction has to say
    simulated: bool = False

    @classmethod
    def of(cls, specimens: Specimens, predicted: Floats, notes: list[str], simulated: bool = False) -> Self:
        """`predicted` comes from models that never saw the beam's study."""
        specimens, predicted = specimens.kept, predicted[specimens.counted]
        families = {
            name: Family.of(specimens[rows], predicted[rows]) for name, rows in by_family(specimens.beams).items()
        }
        return cls(families, notes, simulated)

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        families = {name: Family.from_dict(family) for name, family in stored["families"].items()}
        return cls(families, stored["notes"], stored["simulated"])


def by_family(beams: Beams) -> dict[str, np.ndarray]:
    """The positions of the beams of each family that is present."""
    rows = {name: np.flatnonzero(beams.bonded == index) for index, name in enumerate(FAMILIES)}
    return {name: positions for name, positions in rows.items() if len(positions)}


@dataclass(frozen=True, eq=False)
class Predictor:
    """A model with its name and its evidence, as the engineer's tools use it."""

    name: str
    model: Model
    evidence: Evidence
