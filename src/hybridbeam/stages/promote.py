"""Registering the best model and the best equation of a data set."""

import logging
from collections.abc import Sequence

from hybridbeam.evaluation.choice import Run, champion, lowest
from hybridbeam.evaluation.validation import fitted
from hybridbeam.evaluation.workers import Serial
from hybridbeam.models.equations import settled
from hybridbeam.stages.config import MECHANICS, compose
from hybridbeam.stages.job import Job
from hybridbeam.stages.train import train, write_equation
from hybridbeam.tracking import models, runs
from hybridbeam.tracking.registry import register

log = logging.getLogger(__name__)


def candidates(job: Job, overrides: Sequence[str]) -> list[Run]:
    """The finished runs with this data and these folds. The mechanics are run now if they are missing."""
    found = runs.finished(job.client, job.data.name, stage="train", **job.comparable)
    if missing := [name for name in MECHANICS if all(run.data.tags["model"] != name for run in found)]:
        for name in missing:
            train(compose([*overrides, f"model={name}"]), job, Serial())
        return candidates(job, overrides)
    if others := len(runs.finished(job.client, job.data.name, stage="train")) - len(found):
        log.info("%d runs on %s have other data or folds, and are not compared.", others, job.data.name)
    return [
        Run(
            run.info.run_id,
            **{name: run.data.tags[name] for name in ("model", "target", "kind", "model_uri")},
            cv_mape=run.data.metrics["cv_mape"],
            predictions=runs.predictions(job.client, run.info.run_id),
        )
        for run in found
    ]


def promote(job: Job, found: Sequence[Run]) -> None:
    winner, why = champion(found, job.plan.main.folds)
    if job.plan.split.name == "random":
        why += " The split was random, so this says nothing of how it does at another laboratory."
    _register(job, "strength", "champion", winner, why)
    for prefix, alias, kind in ("strength", "best-learner", "learner"), ("equation", "champion", "equation"):
        if best := lowest(found, kind):
            _register(job, prefix, alias, best, f"It has the lowest CV MAPE of the {kind}s, {best.cv_mape:.2f}%.")


def _register(job: Job, prefix: str, alias: str, source: Run, why: str) -> None:
    name = f"{prefix}-{job.data.name}"
    tags = job.tags | {"model": source.model, "target": source.target}

    def refit() -> tuple[str, str]:
        title = f"{source.label}, refitted on all rows" + " (simulated)" * job.data.simulated
        own_tags = {"stage": "refit", "source_run": source.id, "origin": tags["origin"]}
        with runs.recording(job.store, job.client, job.data.name, title, own_tags) as run:
            model = fitted(settled(models.load(source.model_uri)[0]), job.data.specimens)
            if hasattr(model, "equation_"):
                write_equation(model, job.origin, run.folder / "equation")
            uri = models.save(run.id, model, job.evidence(source.predictions))
            run.log(tags={"model_uri": uri})
        return run.id, uri

    with job.store.lock("registry"):
        version, new = register(job.client, name, alias, source.id, refit, tags, f"{why} {job.origin}")
    state = ("new " if new else "unchanged, ") + f"version {version}" + ", simulated" * job.data.simulated
    log.info("%s@%s: %s (%s). %s", name, alias, source.label, state, why)
