"""The report of a study: one self-contained page, with its tables and figures beside it."""

from collections.abc import Mapping
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from hybridbeam.beams.audit import audit
from hybridbeam.beams.inputs import DEFINITIONS, EIGHT_LABELS
from hybridbeam.beams.writing import write_table
from hybridbeam.design.reliability import PHIS, Curve, curves
from hybridbeam.design.settings import load_settings
from hybridbeam.evaluation import calibration, stress
from hybridbeam.evaluation.choice import Run
from hybridbeam.evaluation.scores import LABELS as SCORE_LABELS
from hybridbeam.evaluation.shapley import explain
from hybridbeam.mechanics import Beams
from hybridbeam.models.equations import settled
from hybridbeam.models.evidence import Evidence, Predictor
from hybridbeam.report import equation_figures, figures, shap_figures
from hybridbeam.report.exhibits import Exhibits
from hybridbeam.report.findings import Findings
from hybridbeam.report.pages import render
from hybridbeam.symbolic.equation import Equation
from hybridbeam.symbolic.tree import depth, size, symbols_in

Examined = Mapping[Run, tuple[Any, Evidence]]  # each run's model, as fitted on the training set

MODEL = {"model": ("Model", "")}
_FORMATS = {"mape": ".1f", "rmse": ".3g", "mae": ".3g", "a20": ".0%", "within10": ".0%", "unsafe": ".0%"}


def _score_columns(*names: str, prefix: str = "") -> dict[str, tuple[str, str]]:
    return {prefix + name: (SCORE_LABELS[name], _FORMATS.get(name, ".3f")) for name in names}


def _by_model(frames: Mapping[Run, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat([frame.assign(model=run.label) for run, frame in frames.items()], ignore_index=True)


def _data(found: Findings, out: Exhibits) -> None:
    summary = found.inputs.describe().T.assign(
        quantity=lambda rows: [EIGHT_LABELS.get(n, n.replace("_kNm", " (kN·m)")) for n in rows.index]
    )
    names = {"min": "Least", "50%": "Median", "mean": "Mean", "max": "Most", "std": "Standard deviation"}
    out.table(
        "statistics", summary, {"quantity": ("Quantity", "")} | {key: (name, ".4g") for key, name in names.items()}
    )
    doubts = pd.DataFrame([{"kind": kind, "count": len(lines)} for kind, lines in audit(found.data.table).items()])
    out.table("audit", doubts, {"kind": ("Finding", ""), "count": ("Count", "d")})
    columns = {
        key: (key.replace("_", " ").capitalize(), "")
        for key in ("file_row", "study", "specimen", "reason", "likely_cause")
    }
    if len(found.set_aside):
        out.table("set-aside", found.set_aside, columns)
    out.figure("distributions", figures.distributions, found.inputs)
    out.figure("correlations", figures.correlations, found.inputs.corr())


def _scores(found: Findings, out: Exhibits) -> None:
    board, lead = found.leaderboard.assign(model=found.leaderboard.index), f"{found.lead}_"
    interval = {f"{lead}low": ("from", ".1f"), f"{lead}high": ("to", ".1f")}
    interval |= {f"{lead}mape_all_rows": ("On all rows", ".1f"), "set_aside": ("Set aside", "d")}
    others = _score_columns("mean", "cov", "r2", "rmse", "mae", "a20", "within10", "unsafe", prefix=lead)
    out.table("leaderboard", board, MODEL | _score_columns("mape", prefix=lead) | interval | others)
    names = {
        "by_study": found.data.held_out.capitalize(),
        "random": "Random split",
        "cv": "CV",
        "train": "Train",
        "test": "Test",
    }
    out.table("splits", board, MODEL | {f"{key}_mape": (name, ".1f") for key, name in names.items()})
    if found.lead == "by_study":
        out.figure("splits", figures.splits, board, found.held_out)

    shown = dict.fromkeys([*found.featured(), found.listed["section"]])
    predicted = {run.label: pd.Series(found.predicted(run)) for run in shown}
    out.figure("parity", figures.parity, pd.Series(found.tests.Mu), predicted)
    out.figure("errors", figures.error_histograms, pd.Series(found.tests.Mu), predicted)
    regimes = _by_model({run: stress.by_regime(found.tests, found.predicted(run)) for run in shown})
    columns = {"regime": ("Beams", ""), "beams": ("Count", "d")} | _score_columns("mape", "mean", "cov", "unsafe")
    out.table("regimes", regimes, MODEL | columns)

    names = {
        "coverage": "Coverage (%)",
        "width": "Width (%)",
        "native_coverage": "Native coverage (%)",
        "native_width": "Native width (%)",
    }
    out.table(
        "intervals",
        found.coverage.reset_index(names="model"),
        MODEL | {key: (name, ".1f") for key, name in names.items()},
    )
    if (ends := found.intervals[found.champion.label][found.counted].reset_index(drop=True))["low"].notna().any():
        out.figure(
            "intervals",
            figures.intervals,
            pd.Series(found.tests.Mu),
            predicted[found.champion.label],
            ends,
            pd.Series(found.tests.study),
        )
    controls = [
        {"model": label} | calibration.with_controls(found.tests, values.to_numpy())
        for label, values in predicted.items()
    ]
    names = {
        "mape_before": "MAPE without (%)",
        "mape_after": "MAPE with two (%)",
        "coverage": "Coverage (%)",
        "width": "Width (%)",
    }
    out.table("controls", pd.DataFrame(controls), MODEL | {key: (name, ".1f") for key, name in names.items()})


def _equation(search: Any, equation: Equation, origin: str, out: Exhibits) -> dict[str, Any]:
    (out.folder / "equation").mkdir()
    for name, text in equation.exports(DEFINITIONS, origin).items():
        (out.folder / "equation" / name).write_text(text, encoding="utf-8")
    out.figure("equation", equation_figures.typeset, equation.latex)
    out.figure("tree", equation_figures.tree, equation.tree)
    if hasattr(search, "front_"):
        out.figure("front", equation_figures.front, search.front_, search.equation_.text)
        columns = {
            "nodes": ("Nodes", "d"),
            "depth": ("Depth", "d"),
            "mape": ("Training MAPE (%)", ".2f"),
            "text": ("m_u", ""),
        }
        out.table("front", pd.DataFrame(search.front_), columns)
    used = symbols_in(equation.tree)
    ranges = [
        (name, DEFINITIONS[name] + " (not in the equation)" * (name not in used), *limits)
        for name, limits in equation.ranges.items()
    ]
    columns = {
        "symbol": ("Symbol", ""),
        "definition": ("Definition", ""),
        "low": ("Valid from", ".3g"),
        "high": ("to", ".3g"),
    }
    out.table("symbols", pd.DataFrame(ranges, columns=list(columns)), columns)
    return {"text": f"{equation.gives} = {equation.text}", "nodes": size(equation.tree), "depth": depth(equation.tree)}


def _reliability_curves(model: Any, evidence: Evidence, beams: Beams) -> dict[str, Curve]:
    return curves(Predictor("", model, evidence), beams, load_settings())


def _examine(found: Findings, examined: Examined, seeds: int, out: Exhibits) -> list[str]:
    """Stress and explain each model. Returns those whose strength falls as steel is added."""
    table, pool = found.tests, out.pool
    explained = {
        run: pool.submit(explain, model, table.beams)
        for run, (model, _) in examined.items()
        if run.model != "aci" or run is found.champion
    }
    designed = [run for run in examined if run in (found.champion, found.equation, found.listed["aci"])]
    reliable = {run: pool.submit(_reliability_curves, *examined[run], table.beams) for run in designed}
    ratios, extremes, trends = {}, {}, {}
    for run, (model, _) in tqdm(examined.items(), desc="refitting", leave=False):
        ratios[run] = stress.split_ratios(settled(model), table, found.plan.split, seeds, pool)
        extremes[run] = stress.extremes(settled(model), table, pool)
        trends[run] = pd.DataFrame([stress.trends(model, table.beams)])

    spread = {"train": ("train", "mean"), "test": ("test", "mean"), "least": ("test", "min"), "most": ("test", "max")}
    names = {"train": "Train MAPE (%)", "test": "Test MAPE (%)", "least": "Least", "most": "Most"}
    by_ratio = _by_model(ratios).groupby(["model", "ratio"], sort=False).agg(**spread).reset_index()
    out.table(
        "ratios", by_ratio, MODEL | {"ratio": ("Split", "")} | {key: (name, ".1f") for key, name in names.items()}
    )
    at_ends = _by_model(extremes)
    out.figure("extremes", figures.extremes, at_ends)
    columns = {"input": ("Input", ""), "beams": ("Beams", "")} | _score_columns("mean", "cov", "mape")
    out.table("extremes", at_ends.assign(input=at_ends["input"].map(EIGHT_LABELS)), MODEL | columns)
    falling = _by_model(trends)
    out.table("trends", falling, MODEL | {name: (f"More {name}", ".0%") for name in falling if name != "model"})

    importance = {}
    for number, (run, job) in enumerate(explained.items(), 1):
        out.figure(f"shap-summary-{number}", shap_figures.summary, job.result())
        out.figure(f"shap-dependence-{number}", shap_figures.dependence, job.result())
        importance[run] = job.result().values.abs().mean().to_frame().T
    out.table("importance", _by_model(importance), MODEL | {key: (name, ".3f") for key, name in EIGHT_LABELS.items()})

    target, by_run = load_settings().reliability.target_index, {run: job.result() for run, job in reliable.items()}
    modes = list(by_run[found.champion])
    betas = {mode: {run.label: each[mode].lowest for run, each in by_run.items()} for mode in modes}
    out.figure("reliability", figures.reliability, PHIS, betas, target)
    phis = _by_model(
        {run: pd.DataFrame([{mode: each[mode].phi(target) for mode in modes}]) for run, each in by_run.items()}
    )
    out.table("resistance-factors", phis, MODEL | {mode: (f"φ, {mode}", ".2f") for mode in modes})
    return list(falling.loc[falling["steel"] > stress.FLAGGED_SHARE, "model"])


def write_report(
    found: Findings, examined: Examined, registered: Equation | None, seeds: int, folder: Path, pool: Executor
) -> None:
    """`registered` is the equation as refitted on all rows."""
    out, equation = Exhibits(folder, pool, found.data.label, found.data.simulated), None
    _data(found, out)
    _scores(found, out)
    if found.equation:
        search = examined[found.equation][0]
        equation = _equation(search, registered or search.equation_, found.origin, out)
    flagged = _examine(found, examined, seeds, out)
    write_table(found.leaderboard, folder / "leaderboard.csv")
    write_table(found.predictions, folder / "predictions.csv")
    page = render(
        "study.html",
        found=found,
        best=found.leaderboard.loc[found.champion.label],
        bonded=bool(found.data.specimens.beams.bonded.any()),
        tables=out.tables,
        images=out.images(),
        equation=equation,
        refitted=bool(registered),
        flagged=flagged,
        seeds=seeds,
        target_index=load_settings().reliability.target_index,
    )
    (folder / "index.html").write_text(page, encoding="utf-8")
