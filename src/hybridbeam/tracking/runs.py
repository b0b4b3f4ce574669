"""Writing runs, and finding them again."""

import math
import shutil
import tempfile
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import mlflow
import pandas as pd
from filelock import Timeout
from mlflow.entities import Metric, Param, RunTag

from hybridbeam.tracking.store import Store


def experiment(store: Store, client: Any, name: str) -> str:
    """One for each data set."""
    with store.lock():
        found = client.get_experiment_by_name(name)
        if found is None:
            location = f"{store.artifacts}/{uuid.uuid4().hex[:12]}" if store.is_database else None
            with suppress(mlflow.MlflowException):  # another machine may have been quicker
                client.create_experiment(name, location, {"mlflow.experimentKind": "custom_model_development"})
            found = client.get_experiment_by_name(name) or client.get_experiment(
                client.create_experiment(name, location)
            )
        elif found.lifecycle_stage == "deleted":
            client.restore_experiment(found.experiment_id)
    return found.experiment_id


def close_abandoned(store: Store, client: Any) -> None:
    """A running process holds a lock, and its runs are tagged with it. A lock that is free belongs to a killed one."""
    with store.lock():
        for file in store.folder.glob("locks/run-*.lock"):
            with suppress(Timeout):
                with store.lock(file.stem).acquire(timeout=0):
                    everywhere = [each.experiment_id for each in client.search_experiments()]
                    for run in client.search_runs(everywhere, f"tags.lock = '{file.stem}' and status = 'RUNNING'"):
                        client.set_terminated(run.info.run_id, "KILLED")
                file.unlink(missing_ok=True)
                shutil.rmtree(store.folder / "drafts" / file.stem, ignore_errors=True)


class Recorder:
    """An open run. Files written to `folder` become its artifacts."""

    def __init__(self, client: Any, run_id: str, folder: Path) -> None:
        self.client, self.id, self.folder = client, run_id, folder

    def log(
        self,
        params: Mapping[str, Any] | None = None,
        metrics: Mapping[str, float] | None = None,
        tags: Mapping[str, str] | None = None,
        history: Mapping[str, pd.Series] | None = None,
    ) -> None:
        now = int(1000 * time.time())
        points = [(name, value, 0) for name, value in (metrics or {}).items()]
        points += [(name, value, step) for name, series in (history or {}).items() for step, value in series.items()]
        self.client.log_batch(
            self.id,
            [Metric(name, value, now, step) for name, value, step in points if math.isfinite(value)],
            [Param(name, str(value)[:6000]) for name, value in (params or {}).items()],
            [RunTag(name, value) for name, value in (tags or {}).items()],
        )


@contextmanager
def recording(store: Store, client: Any, data: str, name: str, tags: Mapping[str, str]) -> Iterator[Recorder]:
    """The run is marked as finished only once everything is stored."""
    experiment_id, token = experiment(store, client, data), f"run-{uuid.uuid4().hex}"
    held, folder = store.lock(token), store.folder / "drafts" / token
    with store.lock():
        held.acquire()
    try:
        folder.mkdir(parents=True)
        run_id = client.create_run(experiment_id, tags={**tags, "lock": token}, run_name=name).info.run_id
        try:
            yield Recorder(client, run_id, folder)
            client.log_artifacts(run_id, str(folder))
        except BaseException as error:
            with suppress(Exception):  # the store may be what failed
                client.set_tag(run_id, "error", f"{type(error).__name__}: {error}"[:1000])
                client.set_terminated(run_id, "FAILED" if isinstance(error, Exception) else "KILLED")
            raise
        client.set_terminated(run_id)
    finally:
        held.release()
        with suppress(Exception):
            close_abandoned(store, client)


def finished(client: Any, data: str, **tags: str) -> list[Any]:
    """The finished runs with these tags, oldest first. The tags are ours, never a user's text."""
    found = client.get_experiment_by_name(data)
    if found is None:
        return []
    query = " and ".join(["status = 'FINISHED'", *(f"tags.{name} = '{value}'" for name, value in tags.items())])
    return list(client.search_runs([found.experiment_id], query, max_results=50_000, order_by=["start_time ASC"]))


def predictions(client: Any, run_id: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        file = client.download_artifacts(run_id, "predictions.csv", folder)
        labels = {"study": str, "specimen": str}
        return pd.read_csv(file, converters=labels)
