"""The deflection at the middle of a simple span."""

from dataclasses import dataclass

import numpy as np

from hybridbeam.design.demands import Demands
from hybridbeam.design.settings import Service
from hybridbeam.mechanics import Floats
from hybridbeam.mechanics.cracked import Cracked
from hybridbeam.mechanics.gross import cracking_moment, gross_inertia


@dataclass(frozen=True)
class Deflections:
    """NaN where an input is missing."""

    Mcr: Floats  # kN·m, of the gross section
    inertia: Floats  # Ie, mm⁴
    immediate: Floats  # mm, at the service moment
    long_term: Floats  # mm: that, and what creep adds under the sustained moment


def effective_inertia(gross: Floats, cracked: Floats, cracking: Floats, moment: Floats) -> Floats:
    """Ie = Icr / (1 − γ·r²·(1 − Icr/Ig)) ≤ Ig, with r = Mcr/Ma ≤ 1 and γ = 1.72 − 0.72·r (ACI 440)."""
    r = cracking / np.maximum(moment, cracking)
    return np.minimum(cracked / (1 - (1.72 - 0.72 * r) * r**2 * (1 - cracked / gross)), gross)


def midspan_deflection(curvature: Floats, span: Floats, shear_span: Floats) -> Floats:
    """From the curvature at midspan. The load is two point loads, or uniform where there is no shear span."""
    return curvature * np.where(np.isnan(shear_span), 5 * span**2 / 48, (3 * span**2 - 4 * shear_span**2) / 24)


def deflections(section: Cracked, demands: Demands, rules: Service) -> Deflections:
    """The sustained moment acts on the stiffness that the service moment has left."""
    beams = section.beams
    Mcr = np.where(np.isnan(beams.h), np.nan, cracking_moment(beams, rules.rupture_root))
    inertia = effective_inertia(gross_inertia(beams), section.inertia, rules.cracking * Mcr, demands.service)
    for_each_kNm = midspan_deflection(1e6 / (section.Ec * inertia), beams.span, beams.shear_span)
    creep = rules.creep * (1 - (1 - rules.creep_frp) * section.frp_share)
    immediate = for_each_kNm * demands.service
    return Deflections(Mcr, inertia, immediate, immediate + creep * for_each_kNm * demands.sustained)
