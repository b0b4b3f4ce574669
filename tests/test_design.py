import json

import numpy as np
import pytest
from helpers import BEAM
from scipy import special, stats

import hybridbeam
from hybridbeam.design import reliability
from hybridbeam.design.layouts import BARS
from hybridbeam.design.settings import load_settings
from hybridbeam.design.strength import calibrated_phi, design_strength
from hybridbeam.errors import InputError
from hybridbeam.mechanics import Beams, aci, section
from hybridbeam.models import builtin
from hybridbeam.models.design_range import design_sections

SECTION = {"b": 300, "h": 500, "fc": 35, "fy": 500, "Ef": 50, "ffu": 900}
ONE = Beams.of(**BEAM | {"Ef": 45e3, "Af": 150, "As": 100})
SETTINGS = load_settings()


@pytest.mark.parametrize("distribution", ["normal", "lognormal", "gumbel", "weibull"])
def test_each_distribution_has_its_mean_and_cov(distribution):
    variable = load_settings({"statistics": {"fc": {"distribution": distribution}}}).statistics.fc
    drawn = reliability.over_nominal(variable, special.ndtri((np.arange(100_000) + 0.5) / 100_000))
    assert (drawn.mean(), drawn.std() / drawn.mean()) == pytest.approx((1.2, 0.15), rel=1e-3)


def test_the_index_of_a_lognormal_case_in_closed_form():
    lognormal = {"distribution": "lognormal"}
    settings = load_settings({"statistics": {"dead": lognormal, "fy": lognormal}, "reliability": {"load_ratios": [0]}})
    phis, spread = np.array([0.7, 0.9, 1.1]), np.log1p(np.array([0.05, 0.10]) ** 2)
    found = reliability.indices(lambda s: s.fy, ONE, (0.02, 0.15), phis, settings)[:, 0]
    margin = 0.02 + np.log(1.13) - spread[0] / 2 - (np.log(phis / 1.4 * 1.05) - spread[1] / 2)
    assert found == pytest.approx(margin / np.sqrt(0.15**2 + spread.sum()), abs=0.02)


def test_the_index_against_plain_monte_carlo():
    count, random = 2_000_000, np.random.default_rng(0)
    weibull = stats.weibull_min(10.027)  # the shape with a CoV of 0.12
    many = ONE[np.zeros(count, int)]
    drawn = many.scaled(
        fc=random.normal(1.2, 0.18, count).clip(0.05),
        fy=random.normal(1.13, 0.0565, count),
        Ef=random.normal(1, 0.1, count),
        ffu=weibull.rvs(count, random_state=random) * 1.25 / weibull.mean(),
    )
    resistance = section(drawn).Mu * random.lognormal(0, 0.15, count)
    scale = 0.18 * 6**0.5 / np.pi
    load = random.normal(1.05, 0.105, count) + 2 * random.gumbel(1 - np.euler_gamma * scale, scale, count)
    phis = np.array([0.65, 0.8])
    plain = [-special.ndtri((resistance < load * phi * section(ONE).Mu / (1.2 + 1.6 * 2)).mean()) for phi in phis]
    settings = load_settings({"reliability": {"load_ratios": [2]}})
    assert reliability.indices(lambda s: section(s).Mu, ONE, (0, 0.15), phis, settings)[:, 0] == pytest.approx(
        plain, abs=0.05
    )


def test_the_calibrated_factor_reaches_the_target_on_other_sections():
    model, s = builtin.predictor("default"), design_sections(60, seed=7, ends=True)
    phis, modes = calibrated_phi(model, SETTINGS), section(s).mode
    errors = model.evidence.families["bars"].error
    lowest = [
        reliability.indices(
            model.model.strength, s[row : row + 1], errors(mode), np.array([phis[mode]]), SETTINGS
        ).min()
        for row, mode in enumerate(modes)
    ]
    assert 3.45 < min(lowest) < 3.8
    stricter = calibrated_phi(model, load_settings({"reliability": {"target_index": 3.8}}))
    assert all(stricter[mode] < phi for mode, phi in phis.items())


def test_the_design_strength_is_the_lower_of_the_two():
    s = design_sections(300, seed=2, ends=True)
    reduced, found = s.scaled(ffu=0.85), design_strength(builtin.predictor("default"), s, SETTINGS)
    assert (found.value <= 0.65 * aci(reduced).Mu).all()
    assert (found.value <= found.model_phi * builtin.BUILT_IN["default"].strength(reduced)).all()
    assert set(found.aci_phi[aci(reduced).mode == "FRP rupture"].round(1)) <= {0.6}
    assert (found.aci_phi.min(), found.aci_phi.max()) == (0.55, 0.65)


def test_bonded_frp_gets_no_design_strength():
    found = hybridbeam.assess_beam(BEAM | {"Af": 60, "tf": 1.2}, settings=SETTINGS)
    assert found.design is None
    assert "no design strength" in " ".join(found.notes)


@pytest.mark.parametrize(("moment", "bars"), [(20, "metric"), (120, "metric"), (220, "us")])
def test_each_layout_fits_works_and_checks_out_on_its_own(moment, bars):
    found = hybridbeam.design_bars(moment, SECTION, bars=bars)
    assert len(found) == 5
    assert found["cost"].is_monotonic_increasing
    for layout in found.itertuples():
        sizes = []
        for text, area in (layout.frp, layout.Af_mm2), (layout.steel, layout.As_mm2):
            count, (diameter, each) = int(text.split()[0]), BARS[bars][text.split()[1]]
            assert area == pytest.approx(count * each)
            assert count * diameter + (count - 1) * max(25, diameter) <= 300 - 2 * 50
            sizes.append(diameter)
        assert layout.df_mm + sizes[0] / 2 == pytest.approx(450)
        assert layout.df_mm - layout.ds_mm - sum(sizes) / 2 >= 25 - 1e-9
        beam = SECTION | {"As": layout.As_mm2, "Af": layout.Af_mm2, "ds": layout.ds_mm, "df": layout.df_mm}
        alone = hybridbeam.assess_beam(beam, settings=SETTINGS)
        assert moment <= alone.design.value[0] == pytest.approx(layout.design_strength_kNm)
        assert section(alone.section).eps_s[0] >= 500 / 200e3
        assert layout.As_mm2 * 500 + layout.Af_mm2 * 900 >= 0.41 * 35**0.5 * 300 * layout.ds_mm


def test_prices_change_the_ranking(command, tmp_path):
    (tmp_path / "s.toml").write_text("[prices]\nfrp_per_litre = 1")
    flags = [word for name, value in SECTION.items() for word in (f"--{name}", value)]
    usual, cheap = (
        json.loads(command("design", "--moment", 120, *flags, "--json", *more)[1])
        for more in ([], ["--settings", tmp_path / "s.toml"])
    )
    assert cheap["layouts"][0]["Af_mm2"] > usual["layouts"][0]["Af_mm2"]
    assert "Shear, deflection" in usual["notes"][-1]


@pytest.mark.parametrize(
    ("moment", "change", "message"),
    [
        (20, {"b": 120}, "the width limits it"),
        (20, {"h": 150}, "the height limits it"),
        (2000, {}, "size limits it.* the most is"),
        (195, {"fc": 20, "fy": 600}, "ductility limits it"),
        (-5, {}, "moment: it must be a number between"),
    ],
)
def test_where_nothing_works_the_limit_is_named(moment, change, message):
    with pytest.raises(InputError, match=message):
        hybridbeam.design_bars(moment, SECTION | change)


@pytest.mark.parametrize("change", [{"factors": {"environment": 85}}, {"prices": {"steal_per_litre": 1}}])
def test_a_wrong_setting_is_named(change):
    ((group, setting),) = change.items()
    with pytest.raises(InputError, match=f"{group}.{next(iter(setting))}"):
        load_settings(change)
