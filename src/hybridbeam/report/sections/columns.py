"""The headings and number formats that the report's tables share."""

from hybridbeam.evaluation.scores import LABELS

MODEL = {"model": ("Model", "")}
_FORMATS = {"mape": ".1f", "rmse": ".1f", "mae": ".1f", "a20": ".0%", "within10": ".0%", "unsafe": ".0%"}


def score_columns(*names: str, prefix: str = "") -> dict[str, tuple[str, str]]:
    return {prefix + name: (LABELS[name], _FORMATS.get(name, ".3f")) for name in names}


def numbers(spec: str, **headings: str) -> dict[str, tuple[str, str]]:
    return {key: (heading, spec) for key, heading in headings.items()}


def texts(**headings: str) -> dict[str, tuple[str, str]]:
    return numbers("", **headings)
