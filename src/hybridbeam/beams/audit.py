"""Doubts about a table of tests. They are for the user to look into: no row is left out because of them."""

import numpy as np
import pandas as pd

from hybridbeam.beams.schema import MEASURED, beams_of, inputs_of
from hybridbeam.mechanics import section

OVERSTRENGTH = 1.3  # of As·fy·ds + Af·ffu·df, which hardening steel and strong FRP can hardly exceed
FAR = 1.5  # a study's median of test over section analysis, either way


def audit(table: pd.DataFrame) -> dict[str, list[str]]:
    """Findings by kind, for a valid table with studies and measured moments. Rows are named by the table's index."""
    beams, measured, inputs = beams_of(table), table[MEASURED.name], inputs_of(table)

    def repeats(columns: list[str]) -> list[pd.Index]:
        group = table.groupby(columns, dropna=False, sort=False).ngroup()
        twins = group[group.duplicated(keep=False)]
        return list(twins.groupby(twins).groups.values())

    def listed(rows: pd.Index) -> str:
        return f"rows {', '.join(map(str, rows))}"

    index = measured / beams.plastic_moment
    by_study = (measured / section(beams).Mu).groupby(table["study"], sort=False).median()
    return {
        "Duplicates: the same inputs and the same moment": [listed(rows) for rows in repeats([*inputs, MEASURED.name])],
        "Replicates: the same inputs, so a random split leaks": [
            listed(rows) for rows in repeats(inputs) if measured[rows].nunique() > 1
        ],
        f"Moments over {OVERSTRENGTH} times what the reinforcement can carry, As·fy·ds + Af·ffu·df": [
            f"row {row}: {value:.2f} times" for row, value in index[index > OVERSTRENGTH].items()
        ],
        f"Studies over {FAR} times above or below section analysis": [
            f"{study}: median test/section {value:.2f}"
            for study, value in by_study[np.abs(np.log(by_study)) > np.log(FAR)].items()
        ],
        "Steel with a modulus outside 170 to 230 GPa": [
            f"row {row}: {value:g} GPa" for row, value in table["Es_GPa"][abs(table["Es_GPa"] - 200) > 30].items()
        ],
    }
