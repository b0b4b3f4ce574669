"""A study and one run, beside another install of hybridbeam: python benchmarks/releases.py OTHER/.venv/bin/hybridbeam

The two take turns, each in a new folder, so that a busy spell of the machine slows both.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMANDS = [["train", "model=gpr"], ["study"], ["study", "data=frp_bars"]]
TURNS = 3


def seconds(program: str, words: list[str]) -> float:
    settings = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        subprocess.run([program, *words], cwd=folder, env=settings, check=True, capture_output=True)
        return time.perf_counter() - start


for words in COMMANDS:
    programs = sys.argv[1], str(Path(sys.executable).with_name("hybridbeam"))
    turns = [[seconds(program, words) for program in programs] for _ in range(TURNS)]
    other, ours = map(statistics.median, zip(*turns, strict=True))
    print(f"{' '.join(words)}: {ours:.1f} s, and the other {other:.1f} s: {other / ours:.2f} times as fast", flush=True)
