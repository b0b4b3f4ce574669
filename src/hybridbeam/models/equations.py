"""Discovered equations and users' formulas as models."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from hybridbeam.beams.inputs import DEFINITIONS, symbols
from hybridbeam.beams.schema import REQUIRED
from hybridbeam.beams.specimens import Specimens
from hybridbeam.errors import InputError
from hybridbeam.models.closed_form import ClosedForm
from hybridbeam.symbolic.bounds import is_sound
from hybridbeam.symbolic.equation import Equation
from hybridbeam.symbolic.fitting import Problem
from hybridbeam.symbolic.front import Grammar, choose, front, ranges_of
from hybridbeam.symbolic.parse import parse
from hybridbeam.symbolic.printing import as_text
from hybridbeam.symbolic.tree import OPERATORS, map_constants, symbols_in

SEARCH_ROWS = 300  # a form is found on this many rows at most, and its constants on all
NAMES = {name: name for name in DEFINITIONS} | {column.name: column.symbol for column in REQUIRED}


def problem_of(specimens: Specimens, names: Sequence[str], gives: str = "m_u") -> Problem:
    known, divisor = symbols(specimens.beams), specimens.beams.plastic_moment if gives == "m_u" else 1
    return Problem({name: known[name] for name in names}, specimens.Mu / divisor)


class Formula(ClosedForm, BaseEstimator):
    """A typed closed form for `Mu` in kN·m or for `m_u`. With `refit`, every number in it is fitted."""

    def __init__(self, text: str, gives: str = "m_u", refit: bool = False) -> None:
        self.text = text
        self.gives = gives
        self.refit = refit

    def fit(self, specimens: Specimens) -> Self:
        if self.gives not in ("m_u", "Mu"):
            raise InputError(f"a formula gives m_u or Mu, not {self.gives!r}")
        tree = parse(str(self.text), NAMES)
        problem = problem_of(specimens, symbols_in(tree), self.gives)
        if self.refit:
            with np.errstate(all="ignore"):
                tree = map_constants(problem.fit(tree, 200), lambda number: float(f"{number:.5g}"))
        self.equation_ = Equation(as_text(tree), ranges_of(problem), self.gives)
        return self


class Refitted(ClosedForm, BaseEstimator):
    """A discovered equation whose form stays. It takes new constants and a new range only if it then remains sound."""

    def __init__(self, found: Equation) -> None:
        self.found = found

    def fit(self, specimens: Specimens) -> Self:
        tree, problem = self.found.tree, problem_of(specimens, list(self.found.ranges))
        ranges = ranges_of(problem)
        with np.errstate(all="ignore"):
            refitted = map_constants(problem.fit(tree, 200), lambda number: float(f"{number:.4g}"))
            sound = [each for each in (tree, refitted) if is_sound(each, ranges)]
        self.equation_ = Equation(as_text(min(sound, key=problem.mape)), ranges) if sound else self.found
        return self


class SymbolicSearch(ClosedForm, BaseEstimator):
    """Searches for m_u with an engine, refines what it finds into a front, and picks from that by a named rule."""

    def __init__(
        self,
        engine: Any,
        features: Sequence[str] = ("p", "R", "eta", "D"),
        operators: Sequence[str] = tuple(OPERATORS),
        max_nodes: int = 30,
        pick_nodes: int = 13,
        rule: str = "parsimony",
        rounds: int = 2,
        seed: int = 0,
    ) -> None:
        self.engine = engine
        self.features = features
        self.operators = operators
        self.max_nodes = max_nodes
        self.pick_nodes = pick_nodes
        self.rule = rule
        self.rounds = rounds
        self.seed = seed

    def fit(self, specimens: Specimens) -> Self:
        for given, known, what in (self.features, DEFINITIONS, "feature"), (self.operators, OPERATORS, "operator"):
            for unknown in set(given) - set(known):
                raise InputError(f"{unknown!r} is no {what}. Use {' '.join(known)}")
        whole = problem_of(specimens, self.features)
        varying = Problem({name: column for name, column in whole.symbols.items() if np.ptp(column) > 0}, whole.y)
        sample = varying[np.sort(np.random.default_rng(self.seed).permutation(len(specimens))[:SEARCH_ROWS])]
        grammar = Grammar(self.operators, self.max_nodes)
        trees = self.engine.search(sample, grammar, self.seed) if varying.symbols else []
        self.front_ = front(trees, sample, varying, grammar, self.rounds)
        studies = len(set(specimens.study))
        self.equation_ = Equation(choose(self.front_, self.rule, self.pick_nodes, studies)["text"], ranges_of(whole))
        return self


def settled(model: Any) -> Any:
    """What to refit in place of a fitted model: the model itself, but for a search its equation's form."""
    return Refitted(model.equation_) if isinstance(model, SymbolicSearch) else model
