"""The speed of `verify` and `design`, beside pandas and mento: python benchmarks/verifying.py

Each time is the least processor time of a few runs. The large schedule is a whole command; the rest is after start-up.
"""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from functools import partial

import mento
import numpy as np
import pandas as pd
from mento import MPa, kNm, mm

import hybridbeam
from hybridbeam.design.scaling import DEFAULT_SCALES
from hybridbeam.errors import InputError

random = np.random.default_rng(0)


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=repeats))


def schedule(count: int) -> pd.DataFrame:
    """Hybrid beams with named bars, and every demand."""
    b, h = random.choice([250, 300, 400], count), random.choice([450, 500, 600, 750], count)
    moment = (b * h * h * random.uniform(1, 3, count) / 1e6).round(1)
    beams = {"specimen": [f"B{number}" for number in range(count)], "b_mm": b, "h_mm": h}
    beams |= {"As_bars": random.choice(["3D16", "3D20", "4D25"], count), "ds_mm": h - 100, "fy_MPa": 500}
    beams |= {"Af_bars": random.choice(["2D12", "3D16", "4D20"], count), "df_mm": h - 56, "Ef_GPa": 50, "ffu_MPa": 900}
    beams |= {"fc_MPa": random.uniform(25, 60, count).round(1), "fibre": "glass", "span_mm": 10 * h}
    beams |= {"M_factored_kNm": moment, "M_service_kNm": (0.7 * moment).round(1)}
    return pd.DataFrame(beams | {"M_sustained_kNm": (0.5 * moment).round(1)})


def command_seconds(*arguments: str) -> float:
    """Of a Python process, with its start-up."""
    run = partial(subprocess.run, [sys.executable, *arguments], capture_output=True)
    return min(timeit.repeat(run, timer=lambda: sum(os.times()[2:4]), number=1, repeat=3))


def large_schedule() -> None:
    beams = schedule(100_000)
    for name, table in ("beams", beams), ("beams with top steel", beams.assign(As_comp_mm2=226, d_comp_mm=56)):
        table.to_csv("beams.csv", index=False)
        ours = command_seconds("-m", "hybridbeam", "verify", "beams.csv", "--out", "checked.csv")
        assert pd.read_csv("checked.csv")["passes"].count() == len(table)
        plain = command_seconds("-c", "import pandas; pandas.read_csv('beams.csv').to_csv('o.csv', index=False)")
        print(f"verify, 100,000 {name}: {ours:.2f} s; pandas {plain:.2f} s: {ours / plain:.2f} times")


def searches() -> None:
    def search(moment: float, **size: float) -> None:
        with contextlib.suppress(InputError):
            hybridbeam.design_bars(moment, size | {"fc": 35, "fy": 500, "Ef": 50, "ffu": 900}, layers=3)

    for name, moment, b, h in (
        ("300 × 500", 150, 300, 500),
        ("600 × 1500", 3000, 600, 1500),
        ("600 × 1500, near its limit", 6000, 600, 1500),
        ("600 × 1500, where nothing works", 9000, 600, 1500),
    ):
        print(f"design, {name}: {seconds(partial(search, moment, b=b, h=h)):.2f} s")


def by_mento(beams: pd.DataFrame) -> list[float]:
    """φMn in kN·m. Its cover is to the stirrup."""
    strengths, steel = [], mento.SteelBar(name="steel", f_y=420 * MPa)
    for row in beams.itertuples():
        concrete = mento.Concrete_ACI_318_19(name="concrete", f_c=row.fc_MPa * MPa)
        size = {"width": row.b_mm * mm, "height": row.h_mm * mm, "c_c": 40 * mm}
        beam = mento.RectangularBeam(label="beam", concrete=concrete, steel_bar=steel, **size)
        beam.set_transverse_rebar(1, 10 * mm, 200 * mm)
        beam.set_longitudinal_rebar_bot(3, 20 * mm)
        strengths.append(float(beam.check_flexure([mento.Forces(M_y=row.M_factored_kNm * kNm)])["ØMn"].iloc[1]))
    return strengths


def beside_mento() -> None:
    beams = schedule(200)[["b_mm", "h_mm", "fc_MPa", "M_factored_kNm"]]
    beams = beams.assign(As_bars="3D20", ds_mm=beams["h_mm"] - 60, fy_MPa=420)
    theirs, ours = seconds(partial(by_mento, beams), 1), seconds(partial(hybridbeam.verify, beams))
    rates = f"mento {len(beams) / theirs:,.0f} a second, ours {len(beams) / ours:,.0f}"
    print(f"{len(beams)} steel beams: {rates}, {theirs / ours:,.0f} times")
    ratio = hybridbeam.verify(beams[:30])["design_strength_kNm"] / DEFAULT_SCALES[0] / by_mento(beams[:30])
    print(f"  our strength, before its scale for reliability, is {ratio.min():.3f} to {ratio.max():.3f} of mento's")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        searches()
        beside_mento()
        large_schedule()
