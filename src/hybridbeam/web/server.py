"""The JSON API, and the page that calls it."""

import io
import json
import tempfile
import threading
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from hybridbeam.api.designing import design_bars
from hybridbeam.api.one_beam import assess_beam
from hybridbeam.api.predicting import load_model, predict
from hybridbeam.beams.reading import Options
from hybridbeam.beams.units import Units, sign
from hybridbeam.beams.writing import write_csv
from hybridbeam.design.assessed import Assessed
from hybridbeam.design.settings import Settings, load_settings
from hybridbeam.errors import InputError
from hybridbeam.models.builtin import BUILT_IN
from hybridbeam.models.evidence import Predictor
from hybridbeam.report.drawing import drawing
from hybridbeam.report.sheet import calculation_sheet
from hybridbeam.tracking import registry
from hybridbeam.web.mode_map import mode_map

MAX_UPLOAD_BYTES = 20_000_000

Typed = float | Annotated[str, Field(max_length=40)]


class BeamRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    beam: dict[str, Typed] = Field(description="by symbol: b, ds, df, As, Af, fy, fc, Ef, ffu and the optional ones")
    model: str = "default"
    units: Literal["si", "us"] = "si"


class DesignRequest(BeamRequest):
    beam: dict[str, Typed] = Field(description="b, h, fc, fy, Ef and ffu")
    moment: Typed
    bars: Literal["metric", "us"] | None = None
    prices: dict[str, Typed] = {}


def create_app(settings: Settings | None = None) -> FastAPI:
    """Registered models are listed, and each is loaded, once: restart the app to see a new version."""
    chosen = settings or load_settings()
    app = FastAPI(title="hybridbeam", docs_url=None, redoc_url=None)  # those two pages load scripts from the internet
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_UPLOAD_BYTES)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])
    names, loading, load = [*BUILT_IN, *registry.names()], threading.Lock(), cache(load_model)

    def model_named(name: str) -> Predictor:
        if name not in names:
            raise InputError(f"the model must be one of {', '.join(names)}", "model")
        with loading:
            return load(name)

    def assess(asked: BeamRequest) -> Assessed:
        return assess_beam(asked.beam, model_named(asked.model), units=asked.units, settings=chosen)

    @app.exception_handler(InputError)
    def refuse(_: Request, error: InputError) -> Response:
        return JSONResponse({"error": str(error), "field": error.field}, 422)

    @app.exception_handler(RequestValidationError)
    def refuse_shape(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = [str(part) for part in first["loc"][1:3]] or ["body"]
        field = place[-1] if place[0] in ("beam", "prices") else place[0]
        return refuse(request, InputError(f"{field}: {first['msg']}", field))

    @app.get("/api/options")
    def options() -> dict[str, Any]:
        """The models that a request may name, the units, the default prices, and the upload limit."""
        us = Units("us")
        units = {
            u: {"si": sign(u), "us": sign(us.name(u)), "factor": us.factor(u)}
            for u in ("mm", "mm2", "MPa", "GPa", "kNm")
        }
        return {"models": names, "units": units, "prices": chosen.prices, "max_upload_bytes": MAX_UPLOAD_BYTES}

    @app.post("/api/beam")
    def beam(asked: BeamRequest) -> dict[str, Any]:
        """One beam's strength, interval, failure mode and design strength, with its drawing and map of modes."""
        found, units = assess(asked), Units(asked.units)
        return found.summary(units) | {
            "drawing": drawing(found.section, units),
            "map": mode_map(found.section, found.model.model),
        }

    @app.post("/api/sheet", response_class=HTMLResponse)
    def sheet(asked: BeamRequest) -> str:
        """One beam's calculation sheet."""
        return calculation_sheet(assess(asked), chosen, Units(asked.units))

    @app.post("/api/design")
    def design(asked: DesignRequest) -> dict[str, Any]:
        """The cheapest layouts of bars for a factored moment."""
        priced = load_settings(chosen.model_dump(), {"prices": asked.prices})
        found = design_bars(
            asked.moment, asked.beam, model_named(asked.model), units=asked.units, bars=asked.bars, settings=priced
        )
        return {"layouts": found.to_dict("records"), "notes": found.attrs["notes"]}

    @app.post("/api/table")
    async def table(
        request: Request,
        model: str = "default",
        units: str = "si",
        sheet: str | None = None,
        cube_factor: float | None = None,
    ) -> Response:
        """The body is a CSV or .xlsx file. The answer is CSV; its header X-Summary has `rows`, `failed` and `notes`."""
        content = await request.body()

        def predicted() -> Response:
            with tempfile.TemporaryDirectory() as folder:
                file = Path(folder, "upload")
                file.write_bytes(content)
                result = predict(file, model_named(model), units=units, options=Options(sheet, {}, cube_factor))
            write_csv(result, body := io.BytesIO())
            notes = [note[:300] for note in result.attrs["notes"]]
            summary = {"rows": len(result), "failed": int((result["error"] != "").sum()), "notes": notes}
            return Response(body.getvalue(), headers={"X-Summary": json.dumps(summary)}, media_type="text/csv")

        return await run_in_threadpool(predicted)

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
