"""The equation that ships. `stages/derive_equation.py` writes it to equation.json."""

import json
from pathlib import Path

from hybridbeam.models.closed_form import ClosedForm
from hybridbeam.symbolic.equation import Equation

CONSTANTS = Path(__file__).with_name("equation.json")


class BuiltInEquation(ClosedForm):
    summary = "A short equation fitted to section analysis, for beams with bars"

    def __init__(self) -> None:
        self.equation_ = Equation(**json.loads(CONSTANTS.read_text(encoding="utf-8")))
