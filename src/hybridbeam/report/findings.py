"""A study's results as tables."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from hybridbeam.beams.dataset import Dataset
from hybridbeam.beams.inputs import eight_inputs
from hybridbeam.beams.schema import LABELS, MEASURED
from hybridbeam.evaluation import calibration
from hybridbeam.evaluation.bootstrap import bootstrap
from hybridbeam.evaluation.choice import Rule, Run, lowest
from hybridbeam.evaluation.plan import Plan
from hybridbeam.evaluation.scores import percent_errors, scores


class Findings:
    """Scores lead with predictions for held-out studies, wherever the table has enough studies to hold any out."""

    def __init__(self, data: Dataset, plan: Plan, runs: Sequence[Run], origin: str, rule: Rule) -> None:
        self.data, self.plan, self.runs, self.origin = data, plan, runs, origin
        self.table, self.measured = data.table, data.table[MEASURED.name]
        self.champion, self.reason = rule.champion(runs)
        self.rule = rule
        self.learner, self.equation = lowest(runs, "learner"), lowest(runs, "equation")
        self.lead = "by_study" if "by_study" in plan.out_of_fold else "random"
        self.held_out = data.held_out if self.lead == "by_study" else "randomly held-out beams"
        self.listed: dict[str, Run] = {}  # of several runs of one model, the one with the lowest CV MAPE
        for run in sorted(runs, key=lambda run: run.cv_mape):
            self.listed.setdefault(run.label, run)

    def featured(self, names: Sequence[str] = ()) -> list[Run]:
        named = [run for run in self.listed.values() if run.model in names]
        return list(
            dict.fromkeys(filter(None, [self.champion, self.learner, self.equation, *named, self.listed["aci"]]))
        )

    def score(self, predicted: np.ndarray | pd.Series) -> dict[str, float]:
        """With a 90% bootstrap interval over studies for the MAPE."""
        low, high = np.percentile(bootstrap(percent_errors(self.measured, predicted), self.table["study"]), [5, 95])
        found = scores(self.measured, predicted)
        return {"mape": found.pop("mape"), "low": low, "high": high} | found

    @cached_property
    def nested(self) -> tuple[dict[str, float], list[str]] | None:
        """The score of the whole procedure, choice of champion included, and each outer fold's choice."""
        if not self.plan.nested:
            return None
        predicted, winners = self.rule.nested_champion(self.runs, self.plan)
        return self.score(predicted), winners

    @cached_property
    def inputs(self) -> pd.DataFrame:
        """The eight inputs that vary, with Mu and m_u."""
        s = self.data.specimens.beams
        inputs = pd.DataFrame(eight_inputs(s)).assign(Mu_kNm=self.measured, m_u=self.measured / s.plastic_moment)
        return inputs.loc[:, inputs.nunique() > 1]

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        rows = {}
        for label, run in self.listed.items():
            beams = run.predictions
            by_set = {
                f"{name}_mape": percent_errors(part[MEASURED.name], part["fitted"]).mean()
                for name, part in beams.groupby("set")
            }
            rows[label] = (
                {"model": run.model, "target": run.target, "champion": run is self.champion}
                | {f"{self.lead}_{name}": value for name, value in self.score(beams[self.lead]).items()}
                | {"random_mape": percent_errors(self.measured, beams["random"]).mean(), "cv_mape": run.cv_mape}
                | by_set
                | {
                    "data": self.data.label,
                    "studies": "guessed" if self.data.studies_guessed else "given",
                    "run_id": run.id,
                }
            )
        return pd.DataFrame.from_dict(rows, orient="index").sort_values(f"{self.lead}_mape", kind="stable")

    @cached_property
    def intervals(self) -> dict[str, pd.DataFrame]:
        return {
            label: calibration.intervals(self.data.specimens, run.predictions[self.lead].to_numpy())
            for label, run in self.listed.items()
        }

    @cached_property
    def coverage(self) -> pd.DataFrame:
        rows = {}
        for label in self.leaderboard.index:
            beams, ends = self.listed[label].predictions, self.intervals[label]
            found = calibration.coverage(self.measured, beams[self.lead], ends["low"], ends["high"])
            native = (np.nan, np.nan)
            if "native_low" in beams:
                native = calibration.coverage(
                    self.measured, beams[self.lead], beams["native_low"], beams["native_high"]
                )
            rows[label] = *found, *native
        return pd.DataFrame.from_dict(
            rows, orient="index", columns=["coverage", "width", "native_coverage", "native_width"]
        )

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """For each model and beam, the out-of-fold prediction and its interval."""
        return pd.concat(
            self.table[[*LABELS, MEASURED.name]].assign(
                model=run.model,
                target=run.target,
                Mu_pred_kNm=run.predictions[self.lead],
                Mu_low_kNm=self.intervals[label]["low"],
                Mu_high_kNm=self.intervals[label]["high"],
                held_out=self.held_out,
                data=self.data.label,
            )
            for label, run in self.listed.items()
        )
