"""`dvc repro` from nothing, beside another checkout that has a .venv: python benchmarks/pipeline.py OTHER

Each runs in a fresh clone of its HEAD. The two take turns, so that a busy spell of the machine slows both.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TURNS = 2


def seconds(checkout: Path, programs: Path) -> tuple[float, float]:
    """From nothing, and then with nothing to do."""
    with tempfile.TemporaryDirectory() as parent:
        clone, times = Path(parent, "clone"), []
        subprocess.run(["git", "clone", "-q", checkout, clone], check=True, capture_output=True)
        settings = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": f"{clone}/src"}
        for command in "python -m compileall src", "dvc pull data.dvc", "dvc repro", "dvc repro":
            start = time.perf_counter()
            subprocess.run(command.split(), cwd=clone, env=settings, check=True, capture_output=True)
            times.append(time.perf_counter() - start)
        return times[-2], times[-1]


other = Path(sys.argv[1]).resolve()
checkouts = {
    "the other": (other, other / ".venv/bin"),
    "ours": (Path(__file__).resolve().parents[1], Path(sys.executable).parent),
}
turns = [{name: seconds(*places) for name, places in checkouts.items()} for _ in range(TURNS)]
for number, title in enumerate(["from nothing", "with nothing to do"]):
    theirs, ours = (statistics.median(turn[name][number] for turn in turns) for name in checkouts)
    print(f"dvc repro {title}: {ours:.1f} s, and the other {theirs:.1f} s: {theirs / ours:.2f} times as fast")
