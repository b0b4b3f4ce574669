"""Output that is either whole or absent."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from hybridbeam.errors import InputError

TABLE_SUFFIXES = (".csv", ".xlsx")


def check_output(
    path: Path | None, inputs: Iterable[Path | None] = (), suffixes: tuple[str, ...] = TABLE_SUFFIXES
) -> None:
    """Before any work is done, refuse an output that is an input or that cannot be written. None is no file."""
    if path is None:
        return
    target = path.resolve()  # as `replacing` does, so that no spelling of a path gets past this
    for source in filter(None, inputs):
        if target.exists() and source.exists() and target.samefile(source):
            raise InputError(f"{path} is an input, and is never overwritten. Name another file")
    if target.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / ('results' + suffixes[0])}")
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path} cannot be written: its name must end in {' or '.join(suffixes)}")
    folder = next(parent for parent in target.parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"{path} cannot be written: {folder} is not a folder that you may write in")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary file name that becomes `path` if the block ends without an error."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield an empty folder whose files move into `folder` if the block ends without an error. Others there stay."""
    draft = folder.with_name(f".{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)  # of a process that was killed
    draft.mkdir(parents=True)
    try:
        yield draft
        for file in [file for file in draft.rglob("*") if file.is_file()]:
            (target := folder / file.relative_to(draft)).parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
