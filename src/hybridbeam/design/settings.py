"""The editable factors, limits, statistics and prices. The defaults are in settings.toml."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hybridbeam.errors import InputError

DEFAULTS = Path(__file__).with_name("settings.toml")

Factor = Annotated[float, Field(gt=0, le=1)]
Amount = Annotated[float, Field(ge=0, lt=1e9)]


class _Group(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Factors(_Group):
    phi_steel_tension: Factor
    phi_steel_compression: Factor
    steel_ramp_strain: Annotated[float, Field(ge=0.0005, le=0.02)]
    phi_tension: Factor
    phi_compression: Factor
    frp_ramp_start: Annotated[float, Field(ge=0, le=0.99)]
    environment: Factor


class Minimum(_Group):
    steel_root: Annotated[float, Field(gt=0, le=2)]
    steel_floor_MPa: Annotated[float, Field(ge=0, le=10)]
    frp_root: Annotated[float, Field(gt=0, le=2)]
    frp_floor_MPa: Annotated[float, Field(ge=0, le=10)]


class SustainedStress(_Group):
    glass: Factor
    basalt: Factor
    aramid: Factor
    carbon: Factor


class Service(_Group):
    modulus_root: Annotated[float, Field(ge=2000, le=8000)]
    rupture_root: Annotated[float, Field(ge=0.1, le=1.5)]
    steel_stress: Factor
    frp_stress: SustainedStress
    bond_steel: Annotated[float, Field(ge=0.5, le=3)]
    bond_frp: Annotated[float, Field(ge=0.5, le=3)]
    crack_steel_mm: Annotated[float, Field(ge=0.05, le=5)]
    crack_frp_mm: Annotated[float, Field(ge=0.05, le=5)]
    cracking: Factor
    creep: Annotated[float, Field(ge=0, le=6)]
    creep_frp: Factor
    span_over_deflection: Annotated[float, Field(ge=20, le=5000)]
    span_over_long_term: Annotated[float, Field(ge=20, le=5000)]
    deep_span: Annotated[float, Field(ge=0, le=20)]


class Loads(_Group):
    service_over_factored: Factor
    sustained_over_service: Factor


class Spread(_Group):
    bias: Annotated[float, Field(ge=0.5, le=2)]
    cov: Annotated[float, Field(ge=0, le=0.5)]


class Reliability(_Group):
    target_index: Annotated[float, Field(ge=1, le=5)]
    load_ratios: Annotated[tuple[Amount, ...], Field(min_length=1, max_length=20)]
    steel_error: Spread
    frp_error: Spread


class Variable(Spread):
    distribution: Literal["normal", "lognormal", "gumbel", "weibull"]


class Statistics(_Group):
    dead: Variable
    live: Variable
    fc: Variable
    fy: Variable
    ffu: Variable
    Ef: Variable


class Detailing(_Group):
    cover_mm: Annotated[float, Field(ge=10, le=200)]
    stirrup_mm: Annotated[float, Field(ge=0, le=40)]
    spacing_mm: Annotated[float, Field(ge=10, le=200)]
    widest_spacing_mm: Annotated[float, Field(ge=75, le=600)]
    least_frp_share: Annotated[float, Field(ge=0, le=0.95)]


class Prices(_Group):
    steel_per_litre: Amount
    frp_per_litre: Amount
    fixing_per_metre: Amount


class Settings(_Group):
    factors: Factors
    minimum: Minimum
    service: Service
    loads: Loads
    reliability: Reliability
    statistics: Statistics
    detailing: Detailing
    prices: Prices


def _overlay(base: Any, changes: Any) -> Any:
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: _overlay(base.get(key), value) for key, value in changes.items()}}


def _read(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not TOML in UTF-8: {error}") from None


def load_settings(*changes: str | Path | Mapping[str, Any] | None) -> Settings:
    """The defaults, with each TOML file or mapping laid over them in turn."""
    merged: Any = {}
    for change in DEFAULTS, *changes:
        layer = _read(Path(change)) if isinstance(change, str | Path) else change
        merged = _overlay(merged, layer or {})
    try:
        return Settings(**merged)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"setting {'.'.join(map(str, first['loc']))}: {first['msg']}", str(first["loc"][-1])) from None
