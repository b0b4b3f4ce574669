"""The types that a stored model may hold. Loading builds no others, and so runs no stranger's code."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from hybridbeam.beams.specimens import Specimens
from hybridbeam.errors import InputError

# Beyond those that skops trusts by itself. Stored models name these, so moving one needs a migration.
TRUSTED_TYPES = [
    "catboost.core.CatBoostRegressor",
    "collections.OrderedDict",
    "hybridbeam.models.equations.Formula",
    "hybridbeam.models.equations.Refitted",
    "hybridbeam.models.equations.SymbolicSearch",
    "hybridbeam.models.gpr.GPR",
    "hybridbeam.models.ngboost.NGBoost",
    "hybridbeam.models.regressors.Learned",
    "hybridbeam.models.regressors.Mechanics",
    "hybridbeam.models.regressors.Validated",
    "hybridbeam.models.targets.Index",
    "hybridbeam.models.targets.Residual",
    "hybridbeam.models.targets.Scaling",
    "hybridbeam.models.trees.Forest",
    "hybridbeam.models.trees.TreeSum",
    "hybridbeam.symbolic.equation.Equation",
    "hybridbeam.symbolic.operon.Operon",
    "hybridbeam.symbolic.pysr.PySR",
    "hybridbeam.tracking.checked.Checked",
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMRegressor",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBRegressor",
]

# The learners of ours that scikit-learn supplies, which skops trusts whole.
SCIKIT_LEARNERS = ("SVR", "MLPRegressor")
TRIAL_ROWS = 200


def trusted_types() -> list[str]:
    return TRUSTED_TYPES + os.environ.get("HYBRIDBEAM_TRUSTED_TYPES", "").replace(",", " ").split()


def types_in(model: Any) -> list[str]:
    """Those that skops does not trust by itself."""
    import skops.io

    return skops.io.get_untrusted_types(data=skops.io.dumps(model))


def refuse_unlisted(types: Iterable[str], holder: str) -> None:
    if unlisted := sorted(set(types) - set(trusted_types())):
        raise InputError(
            f"{holder} holds types that are not on our list: {', '.join(unlisted)}. "
            f"If you trust them, set HYBRIDBEAM_TRUSTED_TYPES={','.join(unlisted)}"
        )


def check_loadable(model: Any, specimens: Specimens) -> None:
    """Refuse, before it is tuned, a model of the user's own that could not be loaded afterwards."""
    from sklearn.base import clone

    kind = type(getattr(model, "learner", model))
    if f"{kind.__module__}.{kind.__name__}" in TRUSTED_TYPES or kind.__name__ in SCIKIT_LEARNERS:
        return
    with suppress(Exception):  # the search may find settings that fit, and reports those that do not
        model = clone(model).fit(specimens.kept[:TRIAL_ROWS])  # some types appear only in fitting
    refuse_unlisted(types_in(model), "this model")
