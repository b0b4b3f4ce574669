"""A supplier's FRP bars, from a table with a row for each size."""

import io
from os import PathLike
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit
from python_calamine import CalamineError

from hybridbeam.beams.cells import within
from hybridbeam.beams.headers import split_unit
from hybridbeam.beams.reading import naming
from hybridbeam.beams.stand_ins import BARS_DIFFER
from hybridbeam.beams.typed import read_number, read_value
from hybridbeam.beams.units import FACTORS, Units
from hybridbeam.beams.workbooks import is_workbook
from hybridbeam.design.bar_sizes import Size, one_bar
from hybridbeam.errors import InputError

HEADERS = {
    "size": ("size", "bar", "bar size", "diameter"),
    "area": ("area", "af", "nominal area"),
    "strength": ("strength", "ffu", "tensile strength", "guaranteed strength"),
    "modulus": ("modulus", "ef", "elastic modulus"),
    "price": ("price", "cost", "price per"),
}
MOST_SIZES, MOST_BYTES = 30, 1_000_000


def read_catalogue(table: pd.DataFrame | str | PathLike[str], units: Units, price_per_litre: float) -> list[Size]:
    """A header may state its unit. A price is for a metre, or in US units a foot; with none, it is by volume."""
    with naming("catalogue"):
        cells = table if isinstance(table, pd.DataFrame) else _cells(Path(table))
        columns = _columns([str(header) for header in cells.columns])
        rows = [row for row in cells.astype("str").fillna("").to_numpy() if "".join(row).strip()]
        if not 1 <= len(rows) <= MOST_SIZES:
            raise InputError(f"it must have 1 to {MOST_SIZES} sizes, not {len(rows)}")
        sizes = []
        for row in rows:
            typed = {name: (row[position].strip(), unit) for name, (position, unit) in columns.items()}
            with naming(f"size {typed['size'][0]!r}"):
                sizes.append(_size(typed, units, price_per_litre))
        return sizes


def _cells(path: Path) -> pd.DataFrame:
    """The headers are in the first row, of the first sheet."""
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    within(path.stat().st_size, MOST_BYTES, "bytes")
    try:
        if is_workbook(path):
            return pd.read_excel(path, engine="calamine", dtype="str")
        text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        header = text.partition("\n")[0]
        cells = pd.read_csv(io.StringIO(text), sep=max(",;\t", key=header.count), header=None, dtype="str")
    except (ValueError, CalamineError) as error:
        raise InputError(f"it cannot be read as CSV or as an Excel workbook: {str(error).strip()}") from None
    return cells.iloc[1:].set_axis(cells.iloc[0], axis=1)


def _columns(headers: list[str]) -> dict[str, tuple[int, str]]:
    """For each of HEADERS that is there, its position and the unit that it states."""
    columns = {}
    for position, header in enumerate(headers):
        stem, unit = split_unit(header)
        names = [name for name, spellings in HEADERS.items() if stem.lower().replace("_", " ").strip() in spellings]
        if not names or names[0] in columns:
            raise InputError(f"its columns are {', '.join(HEADERS)}, once each. Rename or remove {header!r}")
        columns[names[0]] = position, unit or ""
    if missing := [name for name in ("size", "strength", "modulus") if name not in columns]:
        raise InputError(f"it has no column for the {' or the '.join(missing)}")
    return columns


def _size(typed: dict[str, tuple[str, str]], units: Units, price_per_litre: float) -> Size:
    name, unit = typed["size"]
    if name[:1].isdigit() and (unit or units.name("mm")) != "mm":
        raise InputError("write it as #5 or Ø16, since a bare number could be either")
    bar = one_bar(name, "size")
    with_unit = {name: f"{text} {unit}".strip() for name, (text, unit) in typed.items() if text}
    area = read_value("Af", with_unit["area"], units, "area") if "area" in with_unit else bar.bar_area
    if abs(area - bar.bar_area) > BARS_DIFFER * bar.bar_area:
        raise InputError(
            f"its area is {units.show(area, 'mm2')}, far from the nominal {units.show(bar.bar_area, 'mm2')}"
        )
    strength = read_value("ffu", with_unit.get("strength", ""), units, "strength")
    modulus = 1e3 * read_value("Ef", with_unit.get("modulus", ""), units, "modulus")
    if not 0.001 <= strength / modulus <= 0.15:
        raise InputError("its strength over its modulus is a rupture strain outside 0.1 to 15%")
    if "price" not in typed:
        return Size(bar.size, bar.diameter, area, strength, modulus, price_per_litre * area / 1e3)
    price, length = typed["price"]
    length = length or ("ft" if units.system == "us" else "m")
    if length not in FACTORS["mm"]:
        raise InputError(f"a price is for a length of bar, such as m or ft, and not for {length}")
    for_a_metre = read_number(price, "price", 0, 1e9) * 1e3 / FACTORS["mm"][length]
    return Size(bar.size, bar.diameter, area, strength, modulus, for_a_metre)
