"""`hybridbeam design`"""

import argparse
import json

from hybridbeam.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--moment", required=True, metavar="X", help="the factored moment, kN·m (kip·ft with --units us)"
    )
    parser.add_argument("--cover", type=float, metavar="X", help="clear cover to the stirrup, mm or in (default 40 mm)")
    parser.add_argument("--bars", choices=["metric", "us"], help="the bar sizes (by default those of --units)")
    parser.add_argument("--count", type=int, default=5, help="layouts to list (default 5)")
    options.add_engineering(parser)
    options.add_beam(parser, ["b", "h", "fc", "fy", "Ef", "ffu"], required=True)


def run(arguments: argparse.Namespace) -> int:
    from hybridbeam.api.designing import design_bars
    from hybridbeam.beams.units import Units
    from hybridbeam.design.settings import load_settings

    cover = {} if arguments.cover is None else {"cover_mm": arguments.cover * Units(arguments.units).factor("mm")}
    settings = load_settings(arguments.settings, {"detailing": cover})
    how = {name: getattr(arguments, name) for name in ("units", "bars", "count")}
    found = design_bars(arguments.moment, options.beam_of(arguments), arguments.model, **how, settings=settings)
    if arguments.json:
        print(json.dumps({"layouts": found.to_dict("records"), "notes": found.attrs["notes"]}, indent=2))
        return 0
    print(found.drop(columns="outside").to_string(index=False, float_format="{:.4g}".format), end="\n\n")
    if outside := dict.fromkeys(filter(None, "; ".join(found["outside"]).split("; "))):
        print(f"Some layouts lie outside the tested range: {'; '.join(outside)}.")
    print(*found.attrs["notes"], sep="\n")
    return 0
