"""A table of tests to train on, with what a result that rests on it has to say about it."""

import hashlib
import logging
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from hybridbeam.beams import public, sample
from hybridbeam.beams.reading import Options, naming, read
from hybridbeam.beams.schema import LABELS, MEASURED, inputs_of
from hybridbeam.beams.screen import screened
from hybridbeam.beams.specimens import Specimens
from hybridbeam.beams.validation import validate
from hybridbeam.errors import InputError

log = logging.getLogger(__name__)

MAX_TRAINING_ROWS = 100_000

SOURCES = {
    "sample": (sample.simulate, ""),
    "frp_bars": (public.frp_bars, public.FRP_BARS.credit),
    "bonded": (public.bonded, public.BONDED.credit),
    "public": (
        lambda: pd.concat([public.frp_bars(), public.bonded()], ignore_index=True),
        f"{public.FRP_BARS.credit} and {public.BONDED.credit}",
    ),
}


@dataclass(frozen=True)
class Dataset:
    name: str  # safe in a path and in a query
    table: pd.DataFrame  # valid, indexed from 0, with `study`, `specimen`, every input and `Mu_kNm`
    studies_guessed: bool = False
    credit: str = ""
    features: tuple[str, ...] = ()  # the user's own columns that models take as inputs
    screen: bool = True  # whether impossible tests are set aside

    @cached_property
    def specimens(self) -> Specimens:
        specimens = Specimens.of(self.table, self.features)
        return screened(specimens) if self.screen else specimens

    @cached_property
    def hash(self) -> str:
        """Of the values that a model sees, so that saving the same table another way keeps it."""
        seen = self.table[["study", *inputs_of(self.table), MEASURED.name]]
        return hashlib.sha256(seen.to_csv(float_format="%.10g", lineterminator="\n").encode()).hexdigest()[:16]

    @property
    def simulated(self) -> bool:
        return bool(self.table["study"].str.startswith(sample.LABEL).any())

    @property
    def label(self) -> str:
        return self.name + " (simulated)" * self.simulated

    @property
    def held_out(self) -> str:
        """What to call the groups of beams that a split by study holds out."""
        return "guessed series" if self.studies_guessed else "unseen studies"


def safe_name(text: str) -> str:
    """Letters, digits, hyphens and underscores: a name that cannot leave a folder or break out of a query."""
    letters = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return re.sub(r"[^\w-]+", "_", letters).strip("_-")[:60] or "table"


def load(
    source: str = "sample",
    path: str | None = None,
    name: str | None = None,
    sheet: str | None = None,
    columns: Mapping[str, str] | None = None,
    cube_factor: float | None = None,
    screen: bool = True,
) -> Dataset:
    """The user's table at `path` if there is one, and otherwise one of SOURCES."""
    if path is None:
        if source not in SOURCES:
            raise InputError(f"data.source must be one of {', '.join(SOURCES)}, not {source!r}")
        make, credit = SOURCES[source]
        return Dataset(safe_name(str(name or source)), make(), credit=credit, screen=screen)

    file = Path(path)
    reading = read(file, Options(sheet and str(sheet), columns or {}, cube_factor, measured=True))
    for note in reading.notes:
        log.info("%s: %s", file.name, note)
    with naming(file):
        if len(reading.table) > MAX_TRAINING_ROWS:
            raise InputError(f"it has {len(reading.table):,} rows, and the limit for training is {MAX_TRAINING_ROWS:,}")
        table, guessed = with_labels(reading.valid())
    if guessed:
        log.warning(
            "%s has no study column, so %d series are guessed from shared sections and materials. "
            "Scores and intervals do not hold for an unseen study.",
            file.name,
            table["study"].nunique(),
        )
    return Dataset(safe_name(str(name or file.stem)), table.reset_index(drop=True), guessed, screen=screen)


def with_labels(table: pd.DataFrame) -> tuple[pd.DataFrame, bool]:
    """A valid table with all its columns, and whether its studies had to be guessed."""
    guessed = "study" not in table or bool(table["study"].isna().all())
    if guessed:
        from hybridbeam.beams.series import guess_series

        table = table.assign(study=guess_series(table))
    if (unnamed := table["study"].isna()).any():
        raise InputError(f"row {unnamed.idxmax()} has no study, and there is none above it")
    if "specimen" not in table:
        table = table.assign(specimen=[f"row {row}" for row in table.index])
    table = validate(table, measured=True)
    return table[[*LABELS, *table.columns.drop(LABELS)]], guessed
