"""Saving and loading models. Loading builds only objects of listed types, and runs no stored code."""

import os
import tempfile
import zipfile
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mlflow
import mlflow.sklearn
import skops.io
from mlflow.models import Model, ModelSignature
from mlflow.types.schema import AnyType, ColSpec, Schema

from hybridbeam.beams.schema import REQUIRED, SECTION
from hybridbeam.errors import InputError
from hybridbeam.models.evidence import Evidence
from hybridbeam.models.regressors import Validated
from hybridbeam.tracking.store import FORMAT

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
    "lightgbm.basic.Booster",
    "lightgbm.sklearn.LGBMRegressor",
    "xgboost.core.Booster",
    "xgboost.sklearn.XGBRegressor",
]

# As doubles, MLflow would refuse a column of whole numbers, which most tables have. `Validated` checks the values.
SIGNATURE = ModelSignature(
    Schema([ColSpec(AnyType(), column.name, required=column in REQUIRED) for column in SECTION]),
    Schema([ColSpec("double", "Mu_pred_kNm")]),
)


def save(run_id: str, model: Any, evidence: Evidence) -> str:
    """Log a fitted regressor to a run, and return its URI."""
    stored = Validated(model)
    run = mlflow.get_run(run_id)
    logged = mlflow.initialize_logged_model("model", run_id, experiment_id=run.info.experiment_id)
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, "model")
        mlflow.sklearn.save_model(
            stored,
            folder,
            mlflow_model=Model(run_id=run_id, model_id=logged.model_id),
            serialization_format="skops",
            skops_trusted_types=skops.io.get_untrusted_types(data=skops.io.dumps(stored)),  # we have just made it
            signature=SIGNATURE,
            pip_requirements=[f"hybridbeam=={version('hybridbeam')}"],  # inferring them takes 12 s
            metadata={"hybridbeam_format": FORMAT, "evidence": asdict(evidence)},
        )
        mlflow.MlflowClient().log_model_artifacts(logged.model_id, str(folder))
    mlflow.finalize_logged_model(logged.model_id, "READY")
    mlflow.MlflowClient().log_outputs(run_id, [mlflow.entities.LoggedModelOutput(logged.model_id, 0)])
    return logged.model_uri


def load(uri: str) -> tuple[Any, Evidence]:
    """The regressor at an MLflow model URI, with its evidence."""
    trusted = TRUSTED_TYPES + os.environ.get("HYBRIDBEAM_TRUSTED_TYPES", "").replace(",", " ").split()
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(mlflow.artifacts.download_artifacts(uri, dst_path=parent))
        metadata, file = Model.load(folder).metadata or {}, folder / "model.skops"
        if "evidence" not in metadata or not zipfile.is_zipfile(file):
            raise InputError(f"{uri} was not saved by hybridbeam, and loading it could run its code")
        if metadata["hybridbeam_format"] > FORMAT:
            raise InputError(f"{uri} is from a newer hybridbeam. Upgrade to load it")
        if unknown := sorted(set(skops.io.get_untrusted_types(file=file)) - set(trusted)):
            raise InputError(
                f"{uri} holds types that are not on our list: {', '.join(unknown)}. "
                "If you trust them, name them in HYBRIDBEAM_TRUSTED_TYPES"
            )
        return skops.io.load(file, trusted).model, Evidence.from_dict(metadata["evidence"])
