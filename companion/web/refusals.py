"""Every error has one shape: `detail` in English, and a `key` of the language files with its `values`."""

import errno

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import JSONResponse

from companion.core.errors import RefusalError, StoreError, complaint, worded
from companion.core.language import choose, words
from vision.errors import InputError

KINDS = InputError, ValidationError, RequestValidationError, OSError, HTTPException, ClientDisconnect


def language_of(request: HTTPConnection) -> str:
    return choose(request.query_params.get("lang") or request.headers.get("accept-language", ""))


def _refusal(error: BaseException) -> RefusalError:
    # FastAPI wraps whatever is raised while it reads a body.
    if isinstance(error, HTTPException) and isinstance(error.__cause__, RefusalError):
        return error.__cause__
    if isinstance(error, HTTPException):
        return RefusalError("other", error.status_code, cause=error.detail)
    if isinstance(error, ValidationError | RequestValidationError):
        return complaint(error.errors())
    if isinstance(error, OSError):
        return StoreError("disk_full" if error.errno == errno.ENOSPC else "cannot_save", cause=error)
    return worded(error) if isinstance(error, InputError) else RefusalError("other", cause=error)


def refused(request: HTTPConnection, error: Exception) -> JSONResponse:
    refusal = _refusal(error)
    language = language_of(request)
    values = refusal.values(language)
    # What a library or the system says is English.
    if language != "en" and refusal.key in ("error.other", "error.store"):
        values["cause"] = words(language)["error.unexplained"]
    body = {"detail": str(refusal), "key": refusal.key, "values": values}
    return JSONResponse(body, refusal.status)
