"""A calculation sheet that a checker can follow by hand: each equation, the numbers put in, and the result."""

import re
from typing import NamedTuple

import numpy as np

from hybridbeam.beams.inputs import DEFINITIONS, symbols
from hybridbeam.beams.schema import OPTIONAL, REQUIRED, table_of
from hybridbeam.beams.units import Units, sign
from hybridbeam.design.assessed import Assessed
from hybridbeam.design.settings import Settings
from hybridbeam.design.strength import DesignStrength, minimum_tension
from hybridbeam.mechanics import Beams, aci, ratio_to_balanced, section
from hybridbeam.models import builtin
from hybridbeam.models.evidence import FAMILIES
from hybridbeam.models.features import features
from hybridbeam.models.prediction import answer
from hybridbeam.report.drawing import drawing
from hybridbeam.report.pages import render
from hybridbeam.symbolic.parse import parse
from hybridbeam.symbolic.tree import evaluate


class Step(NamedTuple):
    meaning: str
    symbol: str
    equation: str
    numbers: str
    value: float
    unit: str


class Working:
    """Each result is computed from the equation that is printed beside it, so the two cannot differ."""

    def __init__(self, s: Beams) -> None:
        self.known = {name: float(value[0]) for name, value in (s.by_symbol() | {"d": s.d}).items()}
        self.steps: list[Step] = []

    def given(self, meaning: str, symbol: str, value: float, unit: str = "", source: str = "") -> float:
        self.known[symbol] = float(value)
        self.steps.append(Step(meaning, symbol, source, "", float(value), unit))
        return float(value)

    def step(self, meaning: str, symbol: str, equation: str, unit: str = "") -> float:
        def number(name: re.Match[str]) -> str:
            value = self.known.get(name[0])
            return name[0] if value is None else f"({figure(value)})" if value < 0 else figure(value)

        value = float(evaluate(parse(equation), self.known))
        numbers = re.sub(r"(?<![\w.])[A-Za-z]\w*", number, equation)
        self.steps.append(Step(meaning, symbol, _typeset(equation), _typeset(numbers), value, unit))
        self.known[symbol] = value
        return value


def figure(value: float) -> str:
    return np.format_float_positional(value, 5, fractional=False, trim="-")


def _typeset(text: str) -> str:
    return text.replace("*", " × ").replace(" - ", " − ").replace("sqrt", "√")


def _strain_limit(work: Working, s: Beams) -> None:
    if s.bonded[0]:
        work.step("Strain limit of bonded FRP", "e_lim", "min(0.41*sqrt(fc/(Ef*tf)), 0.9*ffu/Ef)")
    elif s.Af[0]:
        work.step("Rupture strain of the FRP", "e_lim", "ffu/Ef")


def _forces(work: Working, s: Beams, lever: str, with_top: bool, least: str = "-fy") -> tuple[str, str]:
    """Adds each layer's force. Returns the sums of the forces and of their moments about the depth `lever`."""
    layers = [
        ("steel", "Ts", "ds", s.As[0], f"As*max(min(Es*e_c*(ds - c)/c, fy), {least})/1000"),
        ("FRP", "Tf", "df", s.Af[0], "Af*Ef*max(e_c*(df - c)/c, 0)/1000"),
        (
            "compression steel",
            "Tc",
            "d_comp",
            work.known.get("As_comp", 0) * with_top,
            "As_comp*max(min(Es*e_c*(d_comp - c)/c, fy_comp), -fy_comp)/1000",
        ),
    ]
    present = [layer for layer in layers if layer[3]]
    for name, force, _, _, equation in present:
        work.step(f"Tension in the {name}", force, equation, "kN")
    moments = " + ".join(f"{force}*({depth} - {lever})" for _, force, depth, _, _ in present)
    return " + ".join(layer[1] for layer in present), f"({moments})/1000"


def section_working(s: Beams) -> Working:
    work, at = Working(s), section(s)
    _strain_limit(work, s)
    work.given("Neutral axis", "c", at.c[0], "mm", "by trial, until C = T below")
    work.step(
        f"Strain at the face, at {at.mode[0]}", "e_c", "min(0.0035, e_lim*c/(df - c))" if at.mode_index[0] else "0.0035"
    )
    rising = work.step("Over the strain at peak stress", "x", "e_c/0.002") < 1
    work.step("Mean stress over fc", "alpha", "x - x^2/3" if rising else "1 - 1/(3*x)")
    work.step(
        "Depth of the resultant over c", "k", "(4 - x)/(12 - 4*x)" if rising else "(6*x^2 - 4*x + 1)/(12*x^2 - 4*x)"
    )
    work.step("Compression in the concrete", "C", "alpha*fc*b*c/1000", "kN")
    forces, moment = _forces(work, s, "k*c", with_top=True)
    work.step("Total tension, which equals C", "T", forces, "kN")
    work.step("Moment", "M", moment, "kN·m")
    return work


def aci_working(s: Beams) -> Working:
    work, at = Working(s), aci(s)
    _strain_limit(work, s)
    work.step("Depth factor of the block", "beta1", "min(max(0.85 - 0.05*(fc - 28)/7, 0.65), 0.85)")
    work.step("Crushing strain", "e_c", "0.003")
    if at.mode_index[0]:
        work.step("Neutral axis: at crushing the FRP would be past its limit", "c", "df*e_c/(e_c + e_lim)", "mm")
    else:
        work.given("Neutral axis", "c", at.c[0], "mm", "by trial, until C = T below")
        work.step("Compression in the concrete", "C", "0.85*fc*b*beta1*c/1000", "kN")
    forces, moment = _forces(work, s, "beta1*c/2", with_top=False, least="0" if at.mode_index[0] else "-fy")
    if not at.mode_index[0]:
        work.step("Total tension, which equals C", "T", forces, "kN")
    work.step("Moment", "M", moment, "kN·m")
    return work


def equation_working(s: Beams) -> Working:
    work, known = Working(s), symbols(s)
    if s.Af[0]:
        work.step("Steel over FRP, by strength", "p", "min(As*fy/(Af*ffu), 100)")
        work.step("Crushing over rupture strain", "R", "0.003*Ef/ffu")
    else:
        for name in "p", "R":
            work.given(DEFINITIONS[name], name, known[name][0])
    work.step("Mechanical ratio", "eta", "(As*fy + Af*ffu)/(b*d*fc)")
    work.step("Strength index", "m_u", builtin.EQUATION.equation_.text)
    work.step("Moment", "M", "m_u*(As*fy*ds + Af*ffu*df)/1e6", "kN·m")
    return work


def default_working(s: Beams) -> Working:
    work, at, family = Working(s), section(s), FAMILIES[int(s.bonded[0])]
    correction = builtin.constants()["corrections"][family]
    meanings = {
        "frp_use": "FRP strain at failure over ffu/Ef",
        "concrete_grade": "ln(fc/30)",
        "frp_share": "Tf/(Tf + Ts)",
        "shear_demand": "ln(M_section·10⁶/(shear_span·b·d·√fc)); the tests' mean if there is no span",
    }
    work.given("From section analysis", "M_section", at.Mu[0], "kN·m")
    terms = [str(correction["intercept"])]
    for number, (name, (slope, centre, low, high)) in enumerate(correction["terms"].items(), 1):
        value = np.nan_to_num(features(at, [name])[0, 0], nan=centre)
        work.given(
            f"Held within the tested {low:g} to {high:g}",
            f"x{number}",
            np.clip(value, low, high),
            source=meanings[name],
        )
        terms.append(f"{'-' if slope < 0 else '+'} {abs(slope)}*(x{number} {'+' if centre < 0 else '-'} {abs(centre)})")
    work.step("Correction from the tests", "g", " ".join(terms))
    if family == "bars":
        work.given("The FRP's share of the tension", "share", at.frp_share[0], source=meanings["frp_share"])
    work.step("Moment", "M", f"M_section*exp({'share*' * (family == 'bars')}g)", "kN·m")
    return work


def design_working(s: Beams, strength: DesignStrength, settings: Settings) -> Working:
    work, reduced = Working(s), strength.reduced
    if s.Af[0]:
        work.step("FRP strength with the environmental factor", "ffu_d", f"{settings.factors.environment}*ffu", "MPa")
        work.given("Ratio to balanced, with ffu_d", "r", ratio_to_balanced(reduced)[0], source="(ρf + ρs·fy/ffu_d)/ρfb")
    work.given("Stress block, with ffu_d", "M_aci", strength.aci_moment[0], "kN·m")
    rising = f"{settings.factors.phi_tension} at r ≤ 1, rising to {settings.factors.phi_compression} at r ≥ 1.4"
    work.given("ACI-style factor", "phi_aci", strength.aci_phi[0], source=rising)
    work.given("The model, with ffu_d", "M_model", strength.model_moment[0], "kN·m")
    reaches = f"reaches a reliability index of {settings.reliability.target_index} in {strength.mode[0]}"
    work.given("Calibrated factor", "phi", strength.model_phi[0], source=reaches)
    work.step("Design strength", "M_d", "min(phi*M_model, phi_aci*M_aci)", "kN·m")
    work.step("Tension provided", "T", f"(As*fy{' + Af*ffu_d' * bool(s.Af[0])})/1000", "kN")
    work.given("Minimum reinforcement", "T_min", minimum_tension(s)[0] / 1e3, "kN", "max(0.41·√fc, 2.3)·b·d")
    return work


def calculation_sheet(found: Assessed, settings: Settings, units: Units) -> str:
    s = found.section
    top = s.by_symbol().get("As_comp", [0])[0]
    absent = {"ds", "fy", "As"} if not s.As[0] else set()
    absent |= {"df", "Ef", "ffu", "Af"} if not s.Af[0] else set()
    absent |= {"As_comp", "d_comp", "fy_comp"} if not top else set()
    absent |= {"Es"} if not s.As[0] + top else set()
    beam = table_of(s).iloc[0]
    inputs = [
        (
            column.meaning,
            column.symbol,
            f"{figure(s.by_symbol()[column.symbol][0])} {sign(column.unit.replace('GPa', 'MPa'))}",
        )
        + (units.show(beam[column.name], column.unit),) * (units.system == "us")
        for column in REQUIRED + OPTIONAL
        if column.symbol not in absent and column.name in beam
    ]
    answers = {name: answer(builtin.predictor(name), s, found.level, {}).iloc[0] for name in builtin.BUILT_IN}
    answers[found.model.name] = found.prediction
    workings = {"Section analysis": section_working(s), "ACI 440.11-22 extended to hybrid beams": aci_working(s)}
    if not s.bonded[0]:
        workings["The built-in equation"] = equation_working(s)
    workings["The default model"] = default_working(s)
    if found.design:
        workings["Design strength"] = design_working(s, found.design, settings)
    computed = {name: row for name, row in answers.items() if np.isfinite(row["pred"])}
    shown = {"found": found, "inputs": inputs, "answers": computed, "workings": workings}
    return render("sheet.html", **shown, drawing=drawing(s, units), units=units, figure=figure)
