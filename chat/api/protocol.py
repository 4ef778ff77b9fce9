"""Errors in OpenAI's shape, which all the APIs use."""

from graphs.infra.outages import outage_of


def with_reference(error: str, reference: str) -> str:
    return f"{error} Reference: {reference}."


class ApiError(Exception):
    def __init__(self, status: int, message: str, code: str, param: str | None = None) -> None:
        self.status = status
        kind = "server_error" if status >= 500 else "rate_limit_error" if status == 429 else "invalid_request_error"
        self.body = {"error": {"message": message, "type": kind, "param": param, "code": code}}


def invalid(param: str | None, message: str) -> ApiError:
    return ApiError(400, message, "invalid_value", param)


def unknown_token() -> ApiError:
    sentence = "The token is missing, unknown, expired or revoked. Send it as: Authorization: Bearer TOKEN"
    return ApiError(401, sentence, "invalid_api_key")


def unknown_host() -> ApiError:
    return ApiError(403, "Provod does not answer to this host name. Add it to PROVOD_ALLOWED_HOSTS.", "unknown_host")


def too_many_requests() -> ApiError:
    return ApiError(429, "That is too many requests. Wait a few seconds.", "rate_limit_exceeded")


def internal_error(cause: Exception) -> ApiError:
    if sentence := outage_of(cause):
        return ApiError(503, str(sentence), "cannot_save")
    return ApiError(500, "Something went wrong inside Provod.", "internal_error")


def unknown_model(model: object) -> ApiError:
    return ApiError(
        404, f"No published graph that you can open has the id or name {str(model)[:80]!r}.", "model_not_found", "model"
    )
