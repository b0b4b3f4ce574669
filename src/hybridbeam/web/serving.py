"""How the app sends its files, and how it refuses."""

import os
from pathlib import Path
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import ValidationError

from hybridbeam.errors import FieldErrors, InputError
from hybridbeam.web.bodies import MOST_CHARACTERS

MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".csv": "text/csv"}


class PageFiles(StaticFiles):
    """With our own media types: Windows' registry may call a script plain text, which no browser runs."""

    def __init__(self) -> None:
        super().__init__(directory=Path(__file__).with_name("static"), html=True)

    def file_response(self, full_path: str | os.PathLike[str], *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        response.headers["Content-Type"] = f"{MEDIA_TYPES[Path(full_path).suffix]}; charset=utf-8"
        response.headers["Cache-Control"] = "no-cache"  # or, after an upgrade, old scripts would meet a new server
        return response


def refusal(error: InputError, **more: Any) -> Response:
    return JSONResponse({"error": str(error), "field": error.field, "fields": error.fields, **more}, 422)


def refuse(_: Request, error: InputError) -> Response:
    return refusal(error)


def refuse_shape(_: Request, error: RequestValidationError) -> Response:
    return refusal(field_errors(error))


def field_errors(error: RequestValidationError | ValidationError) -> FieldErrors:
    reasons: dict[str, str] = {}
    for fault in error.errors():
        place = [str(part) for part in fault["loc"] if part not in ("body", "query")][:2] or ["body"]
        field = place[-1] if place[0] in ("beam", "prices") else place[0]
        too_long = fault["type"] == "string_too_long"
        reasons.setdefault(field, f"it has over {MOST_CHARACTERS} characters" if too_long else fault["msg"])
    return FieldErrors(reasons)
