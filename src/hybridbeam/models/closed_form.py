"""An equation as a model."""

from hybridbeam.beams.inputs import symbols
from hybridbeam.mechanics import Beams, Flags, Floats
from hybridbeam.models.model import Model, unsound_lumping
from hybridbeam.models.ranges import beyond
from hybridbeam.symbolic.equation import Equation


class ClosedForm(Model):
    equation_: Equation

    def strength(self, beams: Beams) -> Floats:
        value = self.equation_(symbols(beams))
        return value * beams.plastic_moment if self.equation_.gives == "m_u" else value

    def outside(self, beams: Beams) -> dict[str, Flags]:
        return beyond(symbols(beams), self.equation_.ranges, "valid") | unsound_lumping(beams)
