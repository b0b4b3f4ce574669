"""`hybridbeam predict`, for one beam given as flags."""

import argparse
import json

from hybridbeam.cli import options


def run(arguments: argparse.Namespace, beam: dict[str, str]) -> int:
    from hybridbeam.api.one_beam import assess_beam
    from hybridbeam.beams.units import Units

    units, settings = Units(arguments.units), None
    if arguments.design_strength or arguments.calculation or arguments.settings:
        from hybridbeam.design.settings import load_settings

        settings = load_settings(arguments.settings)
    how = {name: getattr(arguments, name) for name in ("calibrate", "level", "units")}
    found = assess_beam(beam, arguments.model, **how, settings=settings, options=options.reading_of(arguments))
    summary, prediction = found.summary(units), found.prediction
    if arguments.calculation and settings:
        from hybridbeam.files import write_text
        from hybridbeam.report.sheet import calculation_sheet

        write_text(arguments.calculation, calculation_sheet(found, settings, units))
    if arguments.out:
        import pandas as pd

        from hybridbeam.beams.typed import header
        from hybridbeam.beams.writing import write_table

        row = (
            {header(symbol, units): value for symbol, value in beam.items()}
            | summary
            | {"notes": " ".join(found.notes)}
        )
        write_table(pd.DataFrame([row]), arguments.out)
    if arguments.json:
        print(json.dumps(summary, indent=2))
        return 0
    lines = {
        "Mean strength": f"{units.show(prediction['pred'], 'kNm')} (model {found.model.name}; not a design strength)",
        f"{found.level}% interval": " to ".join(units.show(prediction[end], "kNm") for end in ("low", "high")),
        "Failure mode": prediction["mode"],
        "Tested range": f"outside: {prediction['outside']}" if prediction["outside"] else "inside",
    }
    if found.design:
        lines["Design strength"] = units.show(found.design.value[0], "kNm")
    print(*(f"{label:<17}{text}" for label, text in lines.items()), *[""] * bool(found.notes), *found.notes, sep="\n")
    return 0
