"""Derives the built-in equation from section analysis: `python -m hybridbeam.stages.derive_equation`."""

import json
from dataclasses import asdict
from functools import partial

from tqdm import tqdm

from hybridbeam.beams.specimens import Specimens
from hybridbeam.evaluation.workers import worker_pool
from hybridbeam.files import write_text
from hybridbeam.mechanics import section
from hybridbeam.models.builtin_equation import CONSTANTS
from hybridbeam.models.design_range import design_sections
from hybridbeam.models.equations import SymbolicSearch
from hybridbeam.symbolic.equation import Equation
from hybridbeam.symbolic.operon import Operon

SEARCHES = 24
EQUATION_NODES = 25


def search(seed: int, pick_nodes: int = EQUATION_NODES) -> tuple[float, Equation]:
    """One search against section analysis, and the error of its pick on the sections that it was derived from."""
    beams = design_sections(4000, seed=0, ends=True)
    model = SymbolicSearch(
        Operon(300, 40, 4), ("p", "R", "eta"), pick_nodes=pick_nodes, rule="best", rounds=6, seed=seed
    )
    model.fit(Specimens.unlabelled(beams, section(beams).Mu))
    return next(entry["mape"] for entry in model.front_ if entry["text"] == model.equation_.text), model.equation_


def derive_equation(pick_nodes: int = EQUATION_NODES, searches: int = SEARCHES) -> Equation:
    with worker_pool() as pool:
        picks = pool.map(partial(search, pick_nodes=pick_nodes), range(searches))
        return min(tqdm(picks, "equation", searches, leave=False, disable=None), key=lambda pick: pick[0])[1]


if __name__ == "__main__":
    write_text(CONSTANTS, json.dumps(asdict(derive_equation()), indent=1) + "\n")
