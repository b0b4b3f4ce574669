"""`params.yaml`, where DVC keeps a pipeline's settings, as Hydra's overrides."""

import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import yaml

from hybridbeam.errors import InputError

FILE = Path("params.yaml")


@dataclass(frozen=True)
class Parameters:
    models: list[str]
    overrides: list[str]

    @classmethod
    def read(cls) -> Self:
        given = yaml.safe_load(FILE.read_text(encoding="utf-8"))
        models = given["models"]
        if not isinstance(models, list) or not all(isinstance(name, str) for name in models):
            raise InputError(f"models in {FILE} must be a list of names, such as [gpr, svr]")
        settings = {key: value for key, value in given.items() if key not in ("models", "overrides", "search", "split")}
        for group in "search", "split":
            if not isinstance(given[group], dict):
                raise InputError(f"{group} in {FILE} holds several settings. Put {group}={given[group]} in overrides")
            settings |= {f"{group}.{key}": value for key, value in given[group].items()}
        chosen = {key: "null" if value is None else value for key, value in settings.items() if value != "default"}

        typed = _words(str(given["overrides"] or ""))
        for word in typed:
            if (key := word.partition("=")[0]) in (*chosen, "models"):
                raise InputError(f"{FILE} sets {key} on a line of its own. Change it there, and not in overrides")
        overrides = [f"{key}={value}" for key, value in chosen.items()]
        return cls(models, [*overrides, f"models=[{','.join(models)}]", *typed])

    @property
    def table_files(self) -> list[Path]:
        values = [word.partition("=")[2] for word in self.overrides if word.startswith(("data=", "data.path="))]
        return [Path(value) for value in values if Path(value).is_file()]


def _words(text: str) -> list[str]:
    """As a shell would split them."""
    try:
        return shlex.split(text)
    except ValueError as error:
        raise InputError(f"overrides in {FILE}: {error}") from None
