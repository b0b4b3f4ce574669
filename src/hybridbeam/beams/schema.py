"""The beam table: its columns, with their units and physical ranges, and its conversion to beams."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from hybridbeam.mechanics import Beams, Floats
from hybridbeam.mechanics.layers import FURTHER


@dataclass(frozen=True)
class Column:
    """A quantity, named `symbol_unit`. The range is what is physically possible, not what is usual."""

    name: str
    meaning: str
    low: float
    high: float

    @property
    def symbol(self) -> str:
        return self.name.rpartition("_")[0]

    @property
    def unit(self) -> str:
        return self.name.rpartition("_")[2]

    def holds(self, values: Floats) -> np.ndarray:
        return (values >= self.low) & (values <= self.high)


REQUIRED = (
    Column("b_mm", "width", 40, 5000),
    Column("ds_mm", "depth of the tension steel", 40, 5000),
    Column("df_mm", "depth of the FRP", 40, 5000),
    Column("As_mm2", "area of the tension steel", 0, 500_000),
    Column("Af_mm2", "area of the FRP", 0, 500_000),
    Column("fy_MPa", "yield strength of the steel", 150, 2000),
    Column("fc_MPa", "cylinder strength of the concrete", 7, 250),
    Column("Ef_GPa", "modulus of the FRP", 5, 700),
    Column("ffu_MPa", "tensile strength of the FRP", 150, 7000),
)
OPTIONAL = (
    Column("h_mm", "height", 40, 5000),
    Column("As_comp_mm2", "area of the compression steel", 0, 500_000),
    Column("d_comp_mm", "depth of the compression steel", 5, 2500),
    Column("fy_comp_MPa", "yield strength of the compression steel", 150, 2000),
    Column("Es_GPa", "modulus of the steel", 100, 600),
    Column("shear_span_mm", "shear span", 50, 50_000),
    Column("tf_mm", "total thickness of bonded FRP", 0.01, 15),
    Column("bf_mm", "width of bonded FRP", 5, 5000),
)
FURTHER_LAYERS = tuple(
    column
    for n in FURTHER
    for column in (
        Column(f"As{n}_mm2", f"area of steel layer {n}", 0, 500_000),
        Column(f"ds{n}_mm", f"depth of steel layer {n}", 5, 5000),
        Column(f"fy{n}_MPa", f"yield strength of steel layer {n}", 150, 2000),
        Column(f"Af{n}_mm2", f"area of FRP layer {n}", 0, 500_000),
        Column(f"df{n}_mm", f"depth of FRP layer {n}", 5, 5000),
        Column(f"Ef{n}_GPa", f"modulus of FRP layer {n}", 5, 700),
        Column(f"ffu{n}_MPa", f"tensile strength of FRP layer {n}", 150, 7000),
    )
)
FLANGE = (
    Column("flange_b_mm", "width of the flange", 40, 10_000),
    Column("flange_h_mm", "depth of the flange", 15, 2500),
)
TOP_FRP = Column("Af_comp_mm2", "area of the top FRP bars", 0, 500_000)  # they carry nothing
SPAN = Column("span_mm", "span", 300, 100_000)
DEMANDS = (
    Column("M_factored_kNm", "factored moment", 0, 200_000),
    Column("M_service_kNm", "service moment", 0, 200_000),
    Column("M_sustained_kNm", "sustained moment", 0, 200_000),
)
MEASURED = Column("Mu_kNm", "measured flexural strength", 0.05, 200_000)

SECTION = (*REQUIRED, *OPTIONAL, *FLANGE, *FURTHER_LAYERS)  # all that a strength can depend on
COLUMNS = {column.name: column for column in (*SECTION, TOP_FRP, SPAN, *DEMANDS, MEASURED)}
INPUTS = [column.name for column in REQUIRED + OPTIONAL]  # a valid table has these, empty or not
LABELS = ["study", "specimen"]


def inputs_of(table: pd.DataFrame) -> list[str]:
    """INPUTS, and the columns of a flange and of further layers if some beam has a value there."""
    others = [column.name for column in (*FLANGE, *FURTHER_LAYERS) if column.name in table]
    return INPUTS + [name for name in others if table[name].notna().any()]


def values(table: pd.DataFrame, name: str, default: float | Floats | None = None) -> Floats:
    """A column as floats, with `default` for its empty cells. An absent column is empty throughout."""
    given = table[name].to_numpy(float) if name in table else np.broadcast_to(np.nan, len(table))
    return given if default is None else np.where(np.isnan(given), default, given)


def beams_of(table: pd.DataFrame, extra: Sequence[str] = ()) -> Beams:
    """The beams of a valid table, with the user's own columns that `extra` names."""
    symbols: dict[str, Any] = {}
    for name, cells in table.items():
        if (column := COLUMNS.get(str(name))) and column is not MEASURED and column not in DEMANDS:
            symbols[column.symbol] = cells.to_numpy(float) * (1e3 if column.unit == "GPa" else 1)
        elif str(name).endswith("_bars"):
            symbols[str(name)] = cells.fillna("").to_numpy(object)
    return replace(Beams.of(**symbols), extra={name: table[name].to_numpy() for name in extra})


def table_of(beams: Beams) -> pd.DataFrame:
    """The inverse of `beams_of`, for the numbers."""
    numbers = beams.by_symbol()
    numbers["tf"] = np.where(beams.bonded, beams.tf, np.nan)
    for column in FLANGE:
        numbers[column.symbol] = np.where(beams.flanged, numbers[column.symbol], np.nan)
    given = [column for column in COLUMNS.values() if column.symbol in numbers]
    table = pd.DataFrame({c.name: numbers[c.symbol] / (1e3 if c.unit == "GPa" else 1) for c in given})
    return table.dropna(axis=1, how="all").assign(**beams.extra)
