"""Which run wins, from cross-validation inside the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hybridbeam.beams.schema import MEASURED
from hybridbeam.evaluation.plan import Plan
from hybridbeam.evaluation.scores import fold_mape, percent_errors
from hybridbeam.mechanics import Floats

RESAMPLES = 2000
REQUIRED_WINS = 0.9


@dataclass(frozen=True, eq=False)
class Run:
    """A finished training run."""

    id: str
    model: str
    target: str  # empty unless it is a learner
    kind: str  # learner, mechanics, equation or comparator
    cv_mape: float
    predictions: pd.DataFrame  # see Assessment
    model_uri: str = ""

    @property
    def label(self) -> str:
        return f"{self.model} ({self.target})" if self.target else self.model


def bootstrap(errors: Floats, studies: ArrayLike) -> Floats:
    """The mean error in each resample of whole studies. The resamples are the same for every model, so they pair up."""
    study = pd.factorize(np.asarray(studies))[0]
    count = study.max() + 1
    drawn = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    return drawn @ np.bincount(study, errors) / (drawn @ np.bincount(study))


def lowest(runs: Sequence[Run], *kinds: str) -> Run | None:
    """The lowest CV MAPE among the kinds. A tie goes to the earliest run."""
    return min((run for run in runs if run.kind in kinds), key=lambda run: run.cv_mape, default=None)


def champion(runs: Sequence[Run], folds: np.ndarray, column: str = "cv") -> tuple[Run, str]:
    """The lowest CV MAPE, and why. A learner must also beat `section` in 90% of paired resamples of the studies."""
    candidates = [run for run in runs if run.kind in ("learner", "mechanics")]
    section = next(run for run in candidates if run.model == "section")
    rows = section.predictions[column].notna()
    measured, studies = (section.predictions.loc[rows, name] for name in (MEASURED.name, "study"))
    mape = {run: fold_mape(measured, run.predictions.loc[rows, column], folds) for run in candidates}
    leader = min(candidates, key=mape.__getitem__)
    reason = f"{leader.label} has the lowest CV MAPE of {len(candidates)} candidates, {mape[leader]:.2f}%"
    if leader is not section:
        reason += f" against {mape[section]:.2f}% for section"
    if leader.kind == "mechanics":
        return leader, f"{reason}."

    ours, theirs = (
        bootstrap(percent_errors(measured, run.predictions.loc[rows, column]), studies) for run in (leader, section)
    )
    wins = (ours < theirs).mean()
    share = f"{np.floor(1000 * wins) / 10:g}% of paired resamples of the studies"
    if wins >= REQUIRED_WINS:
        return leader, f"{reason}, and beats it in {share}."
    mechanics = min((run for run in candidates if run.kind == "mechanics"), key=mape.__getitem__)
    return mechanics, (
        f"{reason}, but beats it in only {share}, short of {REQUIRED_WINS:.0%}. "
        f"So the best mechanics wins: {mechanics.label}, at {mape[mechanics]:.2f}%."
    )


def nested_champion(runs: Sequence[Run], plan: Plan) -> tuple[Floats, list[str]]:
    """Out-of-fold predictions with the champion chosen afresh inside each outer fold, and those champions."""
    predicted, winners = np.empty(len(plan.main.rows)), []
    for number, part in enumerate(plan.nested):
        winner, _ = champion(runs, part.folds, f"inner_{number}")
        predicted[part.held_out] = winner.predictions.loc[part.held_out, plan.split.name]
        winners.append(winner.label)
    return predicted, winners
