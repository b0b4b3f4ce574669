"""`hybridbeam study`, and its last two stages on their own: `promote` and `report`."""

import argparse

from hybridbeam import cli
from hybridbeam.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    cli.add_overrides(parser, "data=frp_bars, data.path=FILE, experiment=paper")


def run(arguments: argparse.Namespace) -> int:
    from hybridbeam.stages.config import compose

    compose(arguments.overrides)  # a mistyped override is refused before the slow imports
    from hybridbeam.stages.study import study

    stages = ("train", "promote", "report") if arguments.command == "study" else (arguments.command,)
    if failed := study(arguments.overrides, stages).failed:
        raise InputError(f"the study finished without {', '.join(failed)}, which failed as shown above")
    return 0
