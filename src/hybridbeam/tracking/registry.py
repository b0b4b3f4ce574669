"""Registered models: `strength-<data>` and `equation-<data>`, with their aliases."""

from collections.abc import Callable
from typing import Any

from hybridbeam.errors import InputError
from hybridbeam.models.builtin import BUILT_IN
from hybridbeam.models.evidence import Predictor
from hybridbeam.tracking.store import Store


def register(
    client: Any,
    name: str,
    alias: str,
    source_run: str,
    refit: Callable[[], tuple[str, str]],
    tags: dict[str, str],
    why: str,
) -> tuple[str, bool]:
    """Point the alias at the version made from a training run. Returns the version, and whether it is new.

    `refit` logs the model to register and returns its run and URI. It is called only if there is no such version yet.
    """
    if not client.search_registered_models(f"name = '{name}'"):
        client.create_registered_model(name)
    known = client.search_model_versions(f"name = '{name}' and tags.source_run = '{source_run}'")
    if known:
        version = known[0].version
    else:
        run_id, uri = refit()
        version = client.create_model_version(
            name, uri, run_id, tags | {"source_run": source_run}, description=why, model_id=uri.removeprefix("models:/")
        ).version
    client.set_registered_model_alias(name, alias, version)
    return str(version), not known


def names() -> list[str]:
    """Each registered model under each of its aliases. `name` alone is `name@champion`."""
    store = Store()
    if not store.exists:
        return []
    with store.open() as client:
        models = client.search_registered_models(max_results=1000)
    return [model.name + ("" if alias == "champion" else f"@{alias}") for model in models for alias in model.aliases]


def predictor(reference: str) -> Predictor:
    """By registered name, `name@alias`, or MLflow model URI."""
    from hybridbeam.tracking.models import load

    uri = reference
    if not any(mark in reference for mark in ":/\\"):
        if reference.removesuffix("@champion") not in (known := names()):
            raise InputError(
                f"there is no model {reference!r}. Use {', '.join([*BUILT_IN, *known])}, or an MLflow model URI"
            )
        uri = f"models:/{reference}" + "@champion" * ("@" not in reference)
    store = Store()
    if not uri.startswith(("models:", "runs:")) and not store.exists:
        from mlflow import MlflowException

        try:
            model, evidence = load(uri)
        except MlflowException as error:
            raise InputError(f"cannot load {uri}: {error}") from None
    elif not store.exists:
        raise InputError(f"{uri} needs a store, and this folder has no mlruns/mlflow.db")
    else:
        with store.open():
            model, evidence = load(uri)
    return Predictor(reference, model, evidence)
