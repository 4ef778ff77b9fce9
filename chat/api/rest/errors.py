"""Every refusal as a status and a sentence, in the form that the OpenAI-compatible endpoint has."""

import logging
from typing import Any

from django.core.exceptions import BadRequest, PermissionDenied, RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI, Schema
from ninja.errors import AuthenticationError, HttpError, ValidationError

from chat import runs
from chat.access import Stopped
from chat.api import protocol
from chat.api.protocol import ApiError
from chat.runs.allowances import OverBudget
from chat.runs.questions import NotOpen
from chat.triggers.deliveries import TooLarge
from chat.triggers.signatures import BadSignature
from graphs.editing.deploying import EditedSince
from graphs.engine.phrases import Failure

logger = logging.getLogger(__name__)

RETRY_SECONDS = 60
_FAILURES: dict[type[Failure], tuple[int, str]] = {
    BadSignature: (401, "bad_signature"),
    runs.ConversationGone: (404, "not_found"),
    runs.Busy: (409, "busy"),
    NotOpen: (409, "not_open"),
    Stopped: (409, "trigger_stopped"),
    EditedSince: (412, "edited_since"),
    TooLarge: (413, "request_too_large"),
    OverBudget: (429, "insufficient_quota"),
    runs.TooMany: (429, "rate_limit_exceeded"),
}


class Fault(Schema):
    message: str
    type: str
    param: str | None
    code: str


class Refusal(Schema):
    error: Fault


def or_refusal(shape: Any, status: int = 200) -> dict[Any, Any]:
    """A route's responses."""
    return {status: shape, frozenset({400, 401, 403, 404, 409, 412, 413, 422, 429, 503}): Refusal}


def invalid(field: str | None, sentence: str) -> ApiError:
    return ApiError(422, f"“{field}”: {sentence}" if field else sentence, "invalid_value", field)


def handle_in(api: NinjaAPI) -> None:
    def handle(request: HttpRequest, error: Any) -> HttpResponse:
        return as_response(_as_api_error(error))

    for kind in (Exception, Http404, HttpError, ValidationError):
        api.add_exception_handler(kind, handle)


def as_response(error: ApiError) -> HttpResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(RETRY_SECONDS)}}.get(error.status)
    return JsonResponse(error.body, status=error.status, headers=headers)


def _as_api_error(error: Exception) -> ApiError:
    match error:
        case ApiError():
            return error
        case Failure():
            status, code = _FAILURES.get(type(error), (422, "invalid_value"))
            return ApiError(status, str(error), code)
        case AuthenticationError():
            return protocol.unknown_token()
        case PermissionDenied():
            return ApiError(403, str(error) or "Your role does not allow this.", "forbidden")
        case Http404():
            return ApiError(404, "There is no such thing, or you cannot see it.", "not_found")
        case ValidationError():
            return _about_the_first_field(error.errors[0])
        case HttpError():  # Ninja raises it only for a body that it cannot parse
            return ApiError(400, f"The body is not valid JSON: {error.__cause__}.", "invalid_value")
        case RequestDataTooBig():
            return ApiError(413, "The body is larger than the limit of 30 MB.", "request_too_large")
        case BadRequest() | SuspiciousOperation() | MultiPartParserError():
            return ApiError(400, f"The request cannot be read: {error}", "invalid_value")
    logger.error("An API request failed", exc_info=error)
    return protocol.internal_error(error)


def _about_the_first_field(fault: dict[str, Any]) -> ApiError:
    source, *place = fault["loc"]
    if source == "path":
        return ApiError(404, f"“{place[0]}” is not an id.", "not_found")
    field = ".".join(map(str, place[1:] if source == "body" else place))
    return invalid(field, f"{fault['msg']}.") if field else invalid(None, "The body must be a JSON object.")
