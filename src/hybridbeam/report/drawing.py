"""A section with its strain and stress diagrams at failure, as SVG."""

import numpy as np
from markupsafe import Markup

from hybridbeam.beams.units import Units
from hybridbeam.mechanics import Beams, section
from hybridbeam.mechanics.section import concrete_stress
from hybridbeam.report.pages import render

TOP, TALLEST, WIDEST = 44, 200, 150  # pixels


def drawing(s: Beams, units: Units) -> Markup:
    """Of one beam, by section analysis. A layer is drawn as a band, since a table gives areas and not bars."""
    at = section(s)
    c, kappa, deepest = at.c[0], at.eps_c[0] / at.c[0], s.deepest[0]
    height = max(s.h[0], deepest) if np.isfinite(s.h[0]) else deepest * (1 if s.bonded[0] else 1.12)
    strain_scale = 95 / (kappa * deepest)

    def y(depth: float) -> float:
        return TOP + TALLEST * depth / height

    present = []
    for kind, name, bars, forces in ("steel", "Steel", s.steel, at.steel_forces), ("frp", "FRP", s.frp, at.frp_forces):
        for area, depth, force in zip(bars.area, bars.depth, forces, strict=True):
            if area[0] > 0:
                present.append((kind, name, area, depth, force / area))
    present.sort(key=lambda layer: layer[3][0])
    layers, label_y = [], TOP + 4.0
    for kind, name, _, depth, stress in present:
        label_y = max(y(depth[0]), label_y + 15)  # labels of close layers move apart
        strain = kappa * (depth[0] - c)
        layers.append(
            {"kind": kind, "name": name, "y": y(depth[0]), "label_y": label_y + 4, "strain": strain}
            | {"strain_x": strain * strain_scale, "stress": units.show(stress[0], "MPa"), "pull": np.sign(stress[0])}
        )
    depths = np.linspace(0, c, 25)
    block = zip(-45 * concrete_stress(kappa * (c - depths)), map(y, depths), strict=True)
    return Markup(
        render(
            "drawing.svg",
            top=TOP,
            bottom=y(height),
            width=float(np.clip(TALLEST * s.b[0] / height, 50, WIDEST)),
            b=units.show(s.b[0], "mm"),
            axis=y(c),
            c=units.show(c, "mm"),
            face_strain=at.eps_c[0],
            face_x=-at.eps_c[0] * strain_scale,
            deepest=(kappa * (deepest - c) * strain_scale, y(deepest)),
            face_stress=units.show(s.fc[0] * concrete_stress(at.eps_c)[0], "MPa"),
            block=" ".join(f"{x:.1f},{depth:.1f}" for x, depth in block),
            layers=layers,
            mode=at.mode[0],
        )
    )
