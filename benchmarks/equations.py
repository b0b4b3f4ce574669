"""The equations' targets: python benchmarks/equations.py accuracy|engines

`accuracy` scores short equations against section analysis. `engines` runs Operon beside PySR, and so needs Julia.
"""

import sys
import time

import numpy as np
import pandas as pd

from hybridbeam.beams.dataset import load
from hybridbeam.beams.inputs import symbols
from hybridbeam.beams.schema import beams_of, table_of
from hybridbeam.evaluation.scores import percent_errors
from hybridbeam.evaluation.splits import Split
from hybridbeam.evaluation.stress import TRANSITION
from hybridbeam.evaluation.workers import one_thread
from hybridbeam.mechanics import aci, ratio_to_balanced, section
from hybridbeam.models import builtin
from hybridbeam.models.design_range import design_sections
from hybridbeam.models.equations import SEARCH_ROWS, problem_of
from hybridbeam.stages.config import build, compose
from hybridbeam.stages.constants import derive_equation
from hybridbeam.symbolic.front import Grammar
from hybridbeam.symbolic.pysr import PySR
from hybridbeam.symbolic.tree import size


def accuracy() -> None:
    s, tests = design_sections(50_000, seed=1234), load("frp_bars").table
    truth, ratio, tested = section(s).Mu, ratio_to_balanced(s), beams_of(tests)
    transition = (ratio >= TRANSITION[0]) & (ratio <= TRANSITION[1])
    methods = {"aci": lambda beams: aci(beams).Mu}
    for equation in derive_equation(13, searches=6), builtin.EQUATION.equation_:
        methods[f"{size(equation.tree)} nodes: {equation.text}"] = lambda beams, e=equation: (
            e(symbols(beams)) * beams.plastic_moment
        )
    for name, method in methods.items():
        errors = percent_errors(truth, method(s))
        print(
            f"{name}\n  MAPE {errors.mean():.2f}%, in the transition region {errors[transition].mean():.2f}%, "
            f"worst unsafe {100 * (method(s) / truth - 1).max():+.1f}%; "
            f"on frp_bars {percent_errors(tests['Mu_kNm'], method(tested)).mean():.2f}%"
        )


def problem(name: str, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Rows to search on, and held-out rows."""
    if name == "sections":
        both = (design_sections(count, 100 + seed + count) for count in (SEARCH_ROWS, 5000))
        train, test = (table_of(s).assign(Mu_kNm=section(s).Mu) for s in both)
        return train, test
    table = load(name).table
    test = Split(seed=seed).test_rows(table)
    return table[~test], table[test]


def engines() -> None:
    """PySR's own front, at its 40 iterations, after Julia has started; ours with the shared step. One core each."""
    one_thread()
    rows, pysr = [], PySR()
    for number, (name, seed) in enumerate(
        (name, seed) for name in ("sections", "frp_bars", "bonded") for seed in range(5)
    ):
        train, test = problem(name, seed)
        features = [each for each in ("p", "R", "eta", "D") if np.ptp(symbols(beams_of(train))[each])]
        seen, unseen = (problem_of(table, table["Mu_kNm"], features) for table in (train, test))
        ours = build(compose(["model=sr", "model.regressor.rule=best", f"seed={seed}"]))[0]
        if not number:
            PySR(iterations=1).search(seen, Grammar(), 0)
            ours.fit(train, train["Mu_kNm"])
        start = time.perf_counter()
        short = min((tree for tree in pysr.search(seen, Grammar(), seed) if size(tree) <= 13), key=seen.mape)
        middle = time.perf_counter()
        ours.fit(train, train["Mu_kNm"])
        seconds = time.perf_counter() - middle
        with np.errstate(all="ignore"):
            rows.append([name, middle - start, seconds, unseen.mape(short), unseen.mape(ours.equation_.tree)])
        print(rows[-1], flush=True)
    table = (
        pd.DataFrame(rows, columns=["problem", "pysr_s", "sr_s", "pysr_mape", "sr_mape"])
        .groupby("problem", sort=False)
        .mean()
    )
    print(table.assign(times_faster=table["pysr_s"] / table["sr_s"]).round(2).to_string())


if __name__ == "__main__":
    {"accuracy": accuracy, "engines": engines}[sys.argv[1]]()
