"""Gathering a data set's runs and models for its report."""

import logging
from collections.abc import Sequence
from concurrent.futures import Executor
from pathlib import Path

from hybridbeam.errors import InputError
from hybridbeam.evaluation.choice import Run
from hybridbeam.files import filling
from hybridbeam.report.findings import Findings
from hybridbeam.report.study_page import write_report
from hybridbeam.stages.config import Config
from hybridbeam.stages.job import Job
from hybridbeam.tracking import models, runs

log = logging.getLogger(__name__)


def report(config: Config, job: Job, found: Sequence[Run], pool: Executor) -> None:
    findings = Findings(job.data, job.plan, found, job.origin, job.rule)
    for unknown in set(config["report"]["examine"]) - {run.model for run in found}:
        raise InputError(f"report.examine names {unknown!r}, which has no finished run on this data and split")
    examined = {run: models.load(run.model_uri) for run in findings.featured(config["report"]["examine"])}
    registered = None
    if findings.equation:
        refits = runs.finished(job.client, job.data.name, stage="refit", source_run=findings.equation.id)
        registered = models.load(refits[-1].data.tags["model_uri"])[0].equation_ if refits else None
    folder = Path("reports", job.data.name)
    with job.store.lock("report"), filling(folder) as draft:
        write_report(findings, examined, registered, config["report"]["seeds"], draft, pool)
    log.info("report: %s", folder / "index.html")
