"""`hybridbeam predict`"""

import argparse
import sys
from pathlib import Path

from hybridbeam.cli import one_beam, options
from hybridbeam.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", nargs="?", type=Path, help="a CSV or Excel file; or give one beam as flags")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write a .csv or .xlsx file, in place of printing CSV")
    parser.add_argument("--calibrate", type=Path, metavar="TESTS", help="a table of tests from the same series")
    parser.add_argument("--level", type=int, help="of the interval, in percent (default 90)")
    parser.add_argument("--design-strength", action="store_true", help="for one beam: give its design strength too")
    parser.add_argument(
        "--calculation", type=Path, metavar="HTML", help="for one beam: write a printable calculation sheet"
    )
    options.add_engineering(parser)
    options.add_beam(parser, list(options.BEAM_FLAGS))
    options.add_reading(parser)


def run(arguments: argparse.Namespace) -> int:
    beam = options.beam_of(arguments)
    if bool(beam) == bool(arguments.table):
        raise InputError("give either a table, or one beam as flags such as --b 200 --d 260 --As 400 (see --help)")
    for output in filter(None, (arguments.out, arguments.calculation)):
        for source in filter(None, (arguments.table, arguments.calibrate, arguments.settings)):
            if output.exists() and source.exists() and output.samefile(source):
                raise InputError(f"{output} is an input, and is never overwritten. Name another file")
    return one_beam.run(arguments, beam) if beam else _table(arguments)


def _table(arguments: argparse.Namespace) -> int:
    if arguments.design_strength or arguments.calculation or arguments.settings:
        raise InputError("a design strength and a calculation sheet are for one beam, given as flags")
    from hybridbeam.api.predicting import predict
    from hybridbeam.beams.writing import write_csv, write_json, write_table

    how = {name: getattr(arguments, name) for name in ("calibrate", "level", "units")}
    result = predict(arguments.table, arguments.model, **how, options=options.reading_of(arguments))
    if arguments.out:
        write_table(result, arguments.out)
    if arguments.json:
        write_json(result, sys.stdout)
    elif not arguments.out:
        write_csv(result, sys.stdout.buffer)
    sys.stdout.flush()
    for note in result.attrs["notes"]:
        print(note, file=sys.stderr)
    failed = result.loc[result["error"] != "", "error"]
    if len(failed):
        raise InputError(
            f"{len(failed)} of {len(result)} rows could not be computed, and carry the reason in the column `error`. "
            f"The first is row {failed.index[0]}, {failed.iloc[0]}"
        )
    return 0
