import json

import numpy as np
import pytest
from helpers import BEAM, FLAGS
from oracle import random_symbols, structuralcodes_curve

import hybridbeam
from hybridbeam.mechanics import Beams, section
from hybridbeam.mechanics.curvature import moment_curvature
from hybridbeam.mechanics.gross import cracking_moment, gross_inertia


@pytest.mark.parametrize("shaped", [False, True])
def test_the_cracked_curve_agrees_with_structuralcodes(shaped):
    symbols = random_symbols(4, seed=5, shaped=shaped)
    for row in range(4):
        beam = Beams.of(**symbols)[row : row + 1]
        curve = moment_curvature(beam)
        curvature, moment = curve.curvature[3:-1:12], curve.moment[3:-1:12]
        assert moment == pytest.approx(structuralcodes_curve(symbols, row, curvature), rel=1e-3)
        assert (curve.curvature[-1], curve.moment[-1]) == pytest.approx(
            (section(beam).curvature[0], section(beam).Mu[0])
        )
        assert (np.diff(curve.curvature) > 0).all()


def test_the_points_of_a_hybrid_beam_by_hand():
    curve = hybridbeam.curve(BEAM | {"h": 300})
    points, Mcr = curve.attrs["points"], 0.62 * 35**0.5 * 200 * 300**2 / 6
    assert points["cracking"] == pytest.approx((1e3 * Mcr / (4700 * 35**0.5 * 200 * 300**3 / 12), Mcr / 1e6))
    # At yield the steel's strain fixes c, and the parabola's force must then balance the bars'.
    curvature = points["yield"][0] / 1e3
    c = 240 - 450 / 200e3 / curvature
    x = curvature * c / 0.002
    assert (x - x * x / 3) * 35 * 200 * c == pytest.approx(400 * 450 + 600 * 45e3 * curvature * (265 - c))
    assert points["peak"] == points["failure"] == tuple(curve.iloc[-1, :2])
    assert curve.attrs["ductility"] == pytest.approx(points["failure"][0] / points["yield"][0])
    assert list(filter(None, curve["point"])) == ["cracking", "yield", "peak, failure"]
    assert curve["M_kNm"].is_monotonic_increasing
    assert not curve.attrs["notes"]


def test_the_gross_section_of_a_t_by_hand():
    beam = Beams.of(b=200, h=500, flange_b=800, flange_h=100, fc=25, As=1000, ds=450, fy=500)
    inertia = 800 * 100**3 / 12 + 200 * 400**3 / 12 + 2 * 80_000 * 125**2  # its centroid lies 175 down
    assert (gross_inertia(beam)[0], cracking_moment(beam)[0]) == pytest.approx((inertia, 3.1 * inertia / 325 / 1e6))


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"As": 0}, "no ductility"),
        ({"As": 6000}, "no ductility"),
        ({"As": 40, "Af": 25, "h": 300}, "fails as it cracks"),
        ({"Af": 25, "Ef": 400, "ffu": 600}, "steel alone can then carry more"),
        ({}, "With no height h"),
    ],
)
def test_what_a_curve_lacks_is_said(change, note):
    curve = hybridbeam.curve(BEAM | change)
    assert note in " ".join(curve.attrs["notes"])
    assert (curve.attrs["ductility"] is None) == (note in ("no ductility", "steel alone can then carry more"))


def test_the_command_gives_the_same_curve(command):
    printed = json.loads(command("curve", *FLAGS, "--json")[1])
    assert printed["curve"] == hybridbeam.curve(BEAM).to_dict("records")
    assert f"Ductility  {printed['ductility']:.3g}" in command("curve", *FLAGS)[1]
