import pandas as pd
import pytest

from hybridbeam.beams.bars import parse_bars
from hybridbeam.beams.categories import CRUSHING, DEBONDING, RUPTURE, fibres, observed_modes


@pytest.mark.parametrize(
    ("text", "area", "printed"),
    [
        ("3Ø20", 942.48, "3Ø20"),
        ("3 φ 20 mm", 942.48, "3Ø20"),
        ("３Φ２０", 942.48, "3Ø20"),
        ("4T16", 804.25, "4Ø16"),
        ("2D12 + 1D10", 304.73, "2Ø12+1Ø10"),
        ("2ø9,5", 141.76, "2Ø9.5"),
        ("3#6", 851.61, "3#6"),
        ("3-No. 6", 851.61, "3#6"),
        ("Ø12@150", 753.98, "Ø12@150"),
        ("Ø12/15 cm", 753.98, "Ø12@150"),
        ("#4@6", 846.67, "#4@6in"),
    ],
)
def test_bars_give_their_area_in_a_metre_and_print_as_they_are_read(text, area, printed):
    bars = parse_bars(text)
    assert (bars.area(1000), str(bars)) == (pytest.approx(area, abs=0.01), printed)
    assert parse_bars(printed) == bars


@pytest.mark.parametrize("text", ["", "400", "Ø20", "3Ø200", "3#12", "2E12", "Ø12@15", "3Ø12@150", "3Ø20+", "3Ø2¹"])
def test_what_is_no_sure_notation_is_not_bars(text):
    assert parse_bars(text) is None


def test_modes_and_fibres_in_the_usual_words():
    modes = {"CC": CRUSHING, "SY-CC": CRUSHING, "Concrete crushing": CRUSHING, "FR": RUPTURE, "GFRP rupture": RUPTURE}
    modes |= {"IC": DEBONDING, "PE": DEBONDING, "De-bonding": DEBONDING, "Concrete cover separation": DEBONDING}
    modes |= dict.fromkeys(["shear", "CC/FR", "steel rupture", "-", None], "other")
    assert observed_modes(pd.Series(list(modes))).fillna("other").tolist() == list(modes.values())
    assert fibres(pd.Series(["GFRP bars", "C", "Basalt", "steel"])).tolist() == ["glass", "carbon", "basalt", ""]
