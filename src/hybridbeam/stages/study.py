"""Every model, then promotion and the report."""

import logging
from collections.abc import Sequence

from hybridbeam.errors import InputError
from hybridbeam.evaluation.workers import worker_pool
from hybridbeam.stages.candidates import candidates
from hybridbeam.stages.config import compose
from hybridbeam.stages.job import opened
from hybridbeam.stages.promote import promote
from hybridbeam.stages.report import report
from hybridbeam.stages.train import train
from hybridbeam.tracking.store import store_errors

log = logging.getLogger(__name__)


def study(overrides: Sequence[str], stages: Sequence[str] = ("train", "promote", "report")) -> list[str]:
    """Returns the models that failed. Finished runs are kept, and searches resume, so it can simply be run again."""
    if "train" in stages and any(override.lstrip("+~").startswith(("model=", "model.")) for override in overrides):
        raise InputError("a study takes its models from a list: models=[gpr,svr]. Change one model with `train`")
    overrides = [override for override in overrides if not override.lstrip("+~").startswith(("model=", "model."))]
    config, failed = compose(overrides), []
    listed = config["models"] if isinstance(config["models"], list) else [config["models"]]
    names = [*listed, config["engine"]] if "train" in stages else []
    configs = {name: compose([*overrides, f"model={name}"]) for name in names if name}
    with opened(config) as job, worker_pool(config["workers"]) as pool:
        for name, own in configs.items():
            try:
                train(own, job, pool, reuse=True)
            except Exception as error:
                if isinstance(error, (OSError, *store_errors())):  # the next model would fare no better
                    raise
                log.error("%s failed: %s", name, error)
                failed.append(name)
        found = candidates(job, overrides)
        if "promote" in stages:
            promote(job, found)
        if "report" in stages:
            report(config, job, found, pool)
    return failed
