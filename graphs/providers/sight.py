"""Pictures in a request: which go to a model that takes few or none, and how a request is kept without their bytes."""

import re
from dataclasses import replace
from typing import Any

from graphs.engine.phrases import Phrase, _
from graphs.providers.messages import ChatRequest, Message, Picture
from graphs.providers.presets import Accepts
from graphs.providers.refusals import Refusal

_ABOUT_PICTURES = re.compile(r"image|vision|multi-?modal|mmproj|content.{0,20}(must be|expected) a string", re.I)
_TOO_MANY = re.compile(r"too many images|number of images|(at most|up to|maximum of) \d+ image", re.I)
_BAD_PICTURE = re.compile(r"exceed|too (large|small)|dimension|corrupt|could not process", re.I)


def pictures_in(request: ChatRequest) -> list[Picture]:
    return [picture for message in request.messages for picture in message.get("pictures", ())]


def changes_asked_by(refusal: Refusal, request: ChatRequest) -> dict[str, Any] | None:
    """To what the model accepts, if the refusal is about the request's pictures."""
    count = len(pictures_in(request))
    if not (count and refusal.status in (400, 404, 413, 415, 422, 500, 501) and _ABOUT_PICTURES.search(refusal.said)):
        return None
    if _TOO_MANY.search(refusal.said):
        return {"most_pictures": refusal.limit_below(count)}
    if not _BAD_PICTURE.search(refusal.said):
        return {"sees": False}
    # An earlier turn's picture must not fail every later turn. One that was just attached fails its own.
    fresh = (message for message, is_fresh in request.with_freshness() if is_fresh)
    return {"most_pictures": sum(len(message.get("pictures", ())) for message in fresh)}


def with_latest(request: ChatRequest, accepts: Accepts) -> ChatRequest:
    """The model is told of each picture that is left out, so that it does not make up what that one shows."""
    if not (excess := len(_left_out(request, accepts))):
        return request
    messages = []
    for message in request.messages:
        count = min(excess, len(message.get("pictures", ())))
        messages.append(_without_first(message, count) if count else message)
        excess -= count
    return replace(request, messages=messages)


def cautions(request: ChatRequest, accepts: Accepts) -> list[Phrase]:
    """What a reader must know of the pictures that `with_latest` leaves out."""
    if not (names := ", ".join(dict.fromkeys(picture.name for picture in _left_out(request, accepts)))):
        return []
    if not accepts.sees:
        return [_("This model cannot see pictures, so it answered without: %(names)s.", names=names)]
    return [_("The model could not take all the pictures, so it answered without the oldest.")]


def without_bytes(body: Any, pictures: list[Picture]) -> Any:
    if isinstance(body, dict):
        return {key: without_bytes(value, pictures) for key, value in body.items()}
    if isinstance(body, list):
        return [without_bytes(item, pictures) for item in body]
    names = (picture.name for picture in pictures if isinstance(body, str) and body.endswith(picture.data))
    return next((f"‹{name}›" for name in names), body)


def _left_out(request: ChatRequest, accepts: Accepts) -> list[Picture]:
    limit = accepts.most_pictures if accepts.sees else 0
    return [] if limit is None else pictures_in(request)[: -limit or None]


def _without_first(message: Message, count: int) -> Message:
    message = dict(message)
    pictures = message.pop("pictures")
    lines = [f"(The picture {picture.name} is attached, but you cannot see it.)" for picture in pictures[:count]]
    message["content"] = "\n".join([*lines, message["content"]]).strip()
    return message | ({"pictures": pictures[count:]} if pictures[count:] else {})
