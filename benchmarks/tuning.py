"""Tuning the seven learners on `frp_bars`, beside the plain script: the same ranges, folds and number of trials.

    python benchmarks/tuning.py [--seeds 0 1 2] [--models gpr svr]

The plain side takes long, so its results are kept in reports/benchmarks/plain/. Delete them to measure it again.
Ours includes tracking, and the further fits that a run makes for its test score and intervals.
"""

import argparse
import json
import multiprocessing
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

MODELS = ["svr", "gpr", "rf", "xgboost", "lightgbm", "catboost", "ngboost"]
KEPT = Path("reports/benchmarks/plain")


def plain_side(model: str, seed: int, trials: int) -> dict[str, float]:
    import optuna
    import plain

    from hybridbeam.beams.inputs import eight_inputs
    from hybridbeam.beams.public import frp_bars
    from hybridbeam.beams.schema import beams_of
    from hybridbeam.evaluation.splits import Split

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore")
    split, table = Split("random", seed=seed), frp_bars()
    train = table[~split.test_rows(table)]
    s = beams_of(train)
    index = train["Mu_kNm"].to_numpy() / s.plastic_moment
    wall, processor = time.perf_counter(), time.process_time()
    best = plain.tune(model, eight_inputs(s).to_numpy(), index, split.fold_numbers(train), trials, seed)
    # On a busy machine the wall time would flatter us, so the plain script is charged the lesser of the two.
    return {"seconds": min(time.perf_counter() - wall, time.process_time() - processor), "cv_mape": best}


def our_side(models: list[str], seed: int, trials: int) -> dict[str, dict[str, float]]:
    """Start-up is the imports, the new store, the workers, and one run that tunes nothing."""
    start = time.perf_counter()
    from hybridbeam.evaluation.workers import worker_pool
    from hybridbeam.stages.config import compose
    from hybridbeam.stages.job import opened
    from hybridbeam.stages.train import train

    if mirror := os.environ.get("HYBRIDBEAM_MIRROR"):
        os.environ["HYBRIDBEAM_MIRROR"] = str(Path(mirror).resolve())
    overrides, found = ["experiment=paper", "data=frp_bars", f"seed={seed}", f"search.trials={trials}"], {}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with opened(compose(overrides)) as job, worker_pool(os.cpu_count()) as pool:
            train(compose([*overrides, "model=section"]), job, pool)
            found["start-up"] = {"seconds": time.perf_counter() - start}
            for model in models:
                start = time.perf_counter()
                run = job.client.get_run(train(compose([*overrides, f"model={model}"]), job, pool))
                found[model] = {"seconds": time.perf_counter() - start, "cv_mape": run.data.metrics["cv_mape"]}
    return found


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    import pandas as pd

    from hybridbeam.files import write_text

    parser = argparse.ArgumentParser()
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--trials", type=int, default=100)
    asked, rows = parser.parse_args(), []
    for seed in asked.seeds:
        for model, ours in in_new_process(our_side, asked.models, seed, asked.trials).items():
            kept = KEPT / f"{model}-{seed}-{asked.trials}.json"
            if model in MODELS and not kept.exists():
                print(f"plain script: {model}, seed {seed}", flush=True)
                write_text(kept, json.dumps(in_new_process(plain_side, model, seed, asked.trials)))
            theirs = json.loads(kept.read_text()) if model in MODELS else {}
            rows.append({"model": model} | ours | {f"plain_{name}": value for name, value in theirs.items()})
    table = pd.DataFrame(rows).groupby("model", sort=False).mean()
    table.loc["all"] = table.agg({name: "sum" if "seconds" in name else "mean" for name in table})
    table["times_faster"] = table["plain_seconds"] / table["seconds"]
    table["mape_change_pct"] = 100 * (table["cv_mape"] / table["plain_cv_mape"] - 1)
    print(table.round(2).to_string())


if __name__ == "__main__":
    main()
