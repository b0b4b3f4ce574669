"""Tested beams, as models are fitted to them and scored on them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
import pandas as pd

from hybridbeam.beams.schema import MEASURED, beams_of
from hybridbeam.mechanics import Beams, Floats


@dataclass(frozen=True)
class Specimens:
    beams: Beams
    Mu: Floats  # measured, kN·m
    study: np.ndarray
    name: np.ndarray

    @classmethod
    def of(cls, table: pd.DataFrame, extra: Sequence[str] = ()) -> Self:
        """From a valid table with measured moments. `extra` names those of the user's columns that are inputs."""
        study, name = (table[label].to_numpy(object) for label in ("study", "specimen"))
        return cls(beams_of(table, extra), table[MEASURED.name].to_numpy(float), study, name)

    @classmethod
    def unlabelled(cls, beams: Beams, Mu: Floats) -> Self:
        """Each beam is then a study of its own."""
        numbers = np.arange(len(beams))
        return cls(beams, np.asarray(Mu, float), numbers, numbers)

    def __len__(self) -> int:
        return len(self.Mu)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def study_numbers(self) -> np.ndarray:
        """From 0, in the order in which the studies first appear."""
        return pd.factorize(self.study)[0]
