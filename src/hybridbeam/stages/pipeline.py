"""The stages as DVC runs them: `python -m hybridbeam.stages.pipeline STAGE [MODEL] OVERRIDES…`.

Each leaves a receipt for the next to depend on. Receipts name runs in this workspace's store, so they are never cached.
"""

import hashlib
import sys
from pathlib import Path

from hybridbeam.console import exit_code
from hybridbeam.files import write_text
from hybridbeam.tracking.store import Store

RECEIPTS = Path("mlruns/receipts")


def identify(overrides: list[str]) -> None:
    """Runs every time, so it imports next to nothing. A new store or an edited table makes the other stages stale."""
    write_text(RECEIPTS / "store.txt", Store().identity() + "\n")
    files = [Path(override.partition("=")[2]) for override in overrides if override.startswith(("data=", "data.path="))]
    write_text(
        RECEIPTS / "table.txt", "".join(hashlib.sha256(f.read_bytes()).hexdigest() + "\n" for f in files if f.is_file())
    )


def run(stage: str, overrides: list[str]) -> None:
    if stage == "identify":
        return identify(overrides)
    from hybridbeam.stages.config import compose

    if stage == "data":
        from hybridbeam.beams.dataset import load

        data = load(**compose(overrides)["data"])
        receipt = f"{data.label}: {len(data.table)} beams, hash {data.hash}"
    elif stage in ("train", "equation"):
        from hybridbeam.stages.train import train_one

        model = overrides.pop(0) if stage == "train" else compose(overrides)["engine"]
        receipt = train_one(compose([*overrides, f"model={model}"]), reuse=True) if model else "none"
        stage = f"train/{model}" if stage == "train" else "train/equation"
    else:
        from hybridbeam.stages.study import study

        study(overrides, [stage])
        receipt = " ".join(file.read_text().strip() for file in sorted(RECEIPTS.glob("train/*.txt")))
    write_text(RECEIPTS / f"{stage}.txt", receipt + "\n")


if __name__ == "__main__":
    raise SystemExit(exit_code(lambda: run(sys.argv[1], sys.argv[2:])))
