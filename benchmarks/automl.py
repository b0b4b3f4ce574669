"""Our champion beside FLAML, with the same outer folds, study groups and wall time: python benchmarks/automl.py DATA

FLAML gets the paper's eight inputs and its target m_u, and then also our features and residual target.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from flaml import AutoML

from hybridbeam.evaluation.choice import nested_champion
from hybridbeam.evaluation.scores import percent_errors
from hybridbeam.evaluation.workers import worker_pool
from hybridbeam.models.targets import Scaling, unscaled
from hybridbeam.stages.candidates import candidates
from hybridbeam.stages.config import compose
from hybridbeam.stages.job import Job, opened
from hybridbeam.stages.train import train


def flaml_mape(job: Job, target: str, seconds: float) -> float:
    rows, Mu = unscaled(job.data.table, target), job.data.table["Mu_kNm"].to_numpy()
    predicted = np.empty(len(Mu))
    for part in job.plan.nested:
        scaling = Scaling().fit(rows[part.rows])
        seen, unseen = scaling.transform(rows[part.rows]), scaling.transform(rows[~part.rows])
        automl = AutoML(
            task="regression", metric="mape" if target == "index" else "mae", verbose=0, seed=0, mlflow_logging=False
        )
        validation = {"eval_method": "cv", "n_splits": 5, "split_type": "group", "groups": seen.studies}
        automl.fit(seen.X, seen.labels(Mu[part.rows]), time_budget=seconds / len(job.plan.nested), **validation)
        predicted[~part.rows] = unseen.moments(automl.predict(unseen.X))
    return percent_errors(Mu, predicted).mean()


if __name__ == "__main__":
    if mirror := os.environ.get("HYBRIDBEAM_MIRROR"):
        os.environ["HYBRIDBEAM_MIRROR"] = str(Path(mirror).resolve())
    overrides = [f"data={sys.argv[1]}"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with opened(config := compose(overrides)) as job:
            start = time.perf_counter()
            with worker_pool() as pool:
                for model in config["models"]:
                    train(compose([*overrides, f"model={model}"]), job, pool)
            seconds = time.perf_counter() - start
            ours = percent_errors(
                job.data.table["Mu_kNm"], nested_champion(candidates(job, overrides), job.plan)[0]
            ).mean()
            print(
                f"{sys.argv[1]}, {seconds:.0f} s each. Our champion, chosen in each outer fold: MAPE {ours:.2f}%",
                flush=True,
            )
            for target in "index", "residual":
                print(f"FLAML on target={target}: MAPE {flaml_mape(job, target, seconds):.2f}%", flush=True)
