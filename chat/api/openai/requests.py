"""Reads a request to Chat Completions or to Responses, into one form."""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from chat import people
from chat.api.given_files import in_a_part
from chat.api.openai.formats import Format, read_format
from chat.api.protocol import invalid
from chat.runs import Submission
from graphs.engine.phrases import Failure
from graphs.engine.values import Value, parse_json

USER_HEADER = "x-openwebui-user-id"
_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
_STORED_BY_OPENAI = ("previous_response_id", "conversation", "prompt", "background")


@dataclass(frozen=True)
class Completion:
    model: str  # a published graph's id, or its name
    message: Submission
    stream: bool
    include_usage: bool
    format: Format | None


def read_completion(body: bytes, forwarded_user: str = "") -> Completion:
    request = _parsed(body)
    if not isinstance(request.get("messages"), list):
        raise invalid("messages", "The body must be an object with a list of messages.")
    if request.get("n") not in (None, 1):
        raise invalid("n", "A graph gives one answer.")
    messages = [message for each in request["messages"] if (message := _read_message(each, "messages"))]
    wanted = read_format(request.get("response_format"), "response_format")
    return _completion(request, messages, "messages", wanted, forwarded_user)


def read_response(body: bytes, forwarded_user: str = "") -> Completion:
    request = _parsed(body)
    if name := next((name for name in _STORED_BY_OPENAI if request.get(name)), None):
        raise invalid(
            name, f"“{name}” is not supported. Send the whole conversation in “input”, and wait for its answer."
        )
    given = request.get("input")
    if not isinstance(items := [{"role": "user", "content": given}] if isinstance(given, str) else given, list):
        raise invalid("input", "“input” must be text, or a list of messages.")
    kinds = [each.get("type", "message") if isinstance(each, dict) else "message" for each in items]
    if "item_reference" in kinds:
        raise invalid(
            "input", "An “item_reference” cannot be looked up. Send each message whole, as with store: false."
        )
    # The other kinds are a model's reasoning, and the calls of the caller's own tools.
    spoken = [each for each, kind in zip(items, kinds, strict=True) if kind == "message"]
    spoken[:0] = [{"role": "system", "content": request["instructions"]}] if request.get("instructions") else []
    messages = [message for each in spoken if (message := _read_message(each, "input"))]
    text = request.get("text")
    wanted = read_format(text.get("format") if isinstance(text, dict) else None, "text.format")
    return _completion(request, messages, "input", wanted, forwarded_user)


def _parsed(body: bytes) -> dict[str, Value]:
    try:
        request = parse_json(body)
    except ValueError as error:
        raise invalid(None, f"The body is not valid JSON: {error}.") from None
    if not isinstance(request, dict):
        raise invalid("messages", "The body must be an object with a list of messages.")
    return request


def _completion(
    request: dict[str, Value], messages: list[dict[str, Any]], field: str, wanted: Format | None, forwarded_user: str
) -> Completion:
    if not isinstance(variables := request.get("metadata") or {}, dict):
        raise invalid("metadata", "It must be an object, whose values set the graph's variables.")
    if request.get("tool_choice") not in (None, "auto", "none"):
        raise invalid("tool_choice", "“tool_choice” cannot be met: a graph calls none of its caller's tools.")
    spoken = [message for message in messages if message["role"] != "system"]  # some clients end with a reminder
    if not spoken or spoken[-1]["role"] != "user":
        raise invalid(field, "The last message must be the user's.")
    earlier = [
        message for message in messages if (message["content"] or "files" in message) and message is not spoken[-1]
    ]
    options = request.get("stream_options")
    submission = Submission(
        uuid4(),
        uuid4(),
        spoken[-1]["content"],
        variables,
        earlier=[{"role": "system", "content": wanted.instruction}, *earlier] if wanted else earlier,
        person=_person_in(request, forwarded_user),
        files=spoken[-1].get("files", []),
    )
    includes_usage = isinstance(options, dict) and options.get("include_usage") is True
    return Completion(str(request.get("model")), submission, request.get("stream") is True, includes_usage, wanted)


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


def _read_message(message: Value, field: str) -> dict[str, Any] | None:
    role = message.get("role") if isinstance(message, dict) else None
    if role in ("tool", "function"):
        return None  # the results of the caller's own tools, whose calls a graph never made
    if not isinstance(role, str) or role not in _ROLES:
        raise invalid(field, "Each message needs a role: system, user or assistant.")
    content = message.get("content") or ""
    parts = content if isinstance(content, list) else [{"text": content}]
    texts = [part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]
    files = list(filter(None, map(in_a_part, parts))) if role == "user" else []
    if len(texts) + len(files) < len(parts):
        sentence = "A message's content must be text. A user's may also have pictures, and files with their file_data."
        raise invalid(field, sentence)
    return {"role": _ROLES[role], "content": "\n".join(texts)} | ({"files": files} if files else {})
