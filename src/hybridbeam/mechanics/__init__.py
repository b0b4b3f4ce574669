"""Pure array functions, in N, mm and MPa. Moments are returned in kN·m."""

from hybridbeam.mechanics.beams import Beams
from hybridbeam.mechanics.capacity import MODES, Capacity
from hybridbeam.mechanics.codes import CODES, aci, ratio_to_balanced
from hybridbeam.mechanics.layers import Flags, Floats, Layers
from hybridbeam.mechanics.section import section

__all__ = ["CODES", "MODES", "Beams", "Capacity", "Flags", "Floats", "Layers", "aci", "ratio_to_balanced", "section"]
