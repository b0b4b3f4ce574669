"""Sections across the range that engineers design in, from which the built-in equation is derived. Not tests."""

import numpy as np

from hybridbeam.mechanics import Beams

RANGES = {
    "rho_s": (0.002, 0.02),
    "rho_f": (0.001, 0.02),
    "fy": (300, 600),
    "fc": (20, 70),
    "Ef": (35e3, 160e3),
    "rupture_strain": (0.01, 0.025),
    "depth_ratio": (0.85, 1),  # ds / df
}


def design_sections(count: int, seed: int, *, ends: bool = False) -> Beams:
    """Uniform over RANGES. With `ends`, a tenth have no steel and a fiftieth no FRP."""
    random = np.random.RandomState(seed)
    drawn = {name: random.uniform(*limits, count) for name, limits in RANGES.items()}
    kind = random.uniform(size=count) if ends else np.full(count, 0.5)
    b, df = 250, 400  # m_u does not depend on the size
    ds = np.where(kind < 0.1, df, df * drawn["depth_ratio"])
    return Beams.of(
        b=b,
        ds=ds,
        df=df,
        As=drawn["rho_s"] * b * ds * (kind >= 0.1),
        Af=drawn["rho_f"] * b * ds * (kind < 0.98),
        fy=drawn["fy"],
        fc=drawn["fc"],
        Ef=drawn["Ef"],
        ffu=drawn["Ef"] * drawn["rupture_strain"],
    )
