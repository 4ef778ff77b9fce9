"""The shapes of OpenAI's requests, responses and errors."""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from chat import people
from chat.api.given_files import in_a_part
from chat.runs import Submission
from graphs.engine.phrases import Failure
from graphs.engine.values import Value, parse_json
from graphs.infra.outages import outage_of

USER_HEADER = "x-openwebui-user-id"
_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}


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


@dataclass(frozen=True)
class Completion:
    model: str  # a published graph's id, or its name
    message: Submission
    stream: bool
    include_usage: bool


def read_completion(body: bytes, forwarded_user: str = "") -> Completion:
    try:
        request = parse_json(body)
    except ValueError as error:
        raise invalid(None, f"The body is not valid JSON: {error}.") from None
    if not isinstance(request, dict) or not isinstance(request.get("messages"), list):
        raise invalid("messages", "The body must be an object with a list of messages.")
    if request.get("n") not in (None, 1):
        raise invalid("n", "A graph gives one answer.")
    if not isinstance(variables := request.get("metadata") or {}, dict):
        raise invalid("metadata", "It must be an object, whose values set the graph's variables.")
    messages = [message for each in request["messages"] if (message := _read_message(each))]
    spoken = [message for message in messages if message["role"] != "system"]  # some clients end with a reminder
    if not spoken or spoken[-1]["role"] != "user":
        raise invalid("messages", "The last message must be the user's.")
    earlier = [
        message for message in messages if (message["content"] or "files" in message) and message is not spoken[-1]
    ]
    options = request.get("stream_options")
    submission = Submission(
        uuid4(),
        uuid4(),
        spoken[-1]["content"],
        variables,
        earlier=earlier,
        person=_person_in(request, forwarded_user),
        files=spoken[-1].get("files", []),
    )
    return Completion(
        str(request.get("model")),
        submission,
        request.get("stream") is True,
        isinstance(options, dict) and options.get("include_usage") is True,
    )


def usage(input_tokens: int, output_tokens: int) -> dict[str, int]:
    return {
        "prompt_tokens": input_tokens,
        "completion_tokens": output_tokens,
        "total_tokens": input_tokens + output_tokens,
    }


def _person_in(request: dict[str, Value], forwarded_user: str) -> str:
    given = {name: request.get(name) for name in ("user", "safety_identifier")} | {USER_HEADER: forwarded_user}
    for name, person in given.items():
        if isinstance(person, dict):  # as Open WebUI describes its user to a pipeline
            person = person.get("id", person)
        if person is None or person == "":
            continue
        if type(person) not in (str, int):
            raise invalid(name, "It must be text.")
        try:
            return people.outside_key(str(person))
        except Failure as failure:
            raise invalid(name, str(failure)) from None
    return people.NOBODY


def _read_message(message: Value) -> dict[str, Any] | None:
    role = message.get("role") if isinstance(message, dict) else None
    if role in ("tool", "function"):
        return None  # the results of the caller's own tools, whose calls a graph never made
    if not isinstance(role, str) or role not in _ROLES:
        raise invalid("messages", "Each message needs a role: system, user or assistant.")
    content = message.get("content") or ""
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = [part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]
    files = list(filter(None, map(in_a_part, parts))) if role == "user" else []
    if len(texts) + len(files) < len(parts):
        sentence = (
            "A message's content must be text. A user's may also have image_url parts, and file parts with file_data."
        )
        raise invalid("messages", sentence)
    return {"role": _ROLES[role], "content": "\n".join(texts)} | ({"files": files} if files else {})
