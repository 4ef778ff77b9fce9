"""Pictures in a request: what to do when a model cannot see, and how a request is kept without their bytes."""

import re
from dataclasses import replace
from typing import Any

from graphs.providers.messages import ChatRequest, Message, Picture
from graphs.providers.refusals import Refusal

_BLIND = re.compile(r"image|vision|multi-?modal|mmproj|content.{0,20}(must be|expected) a string", re.I)
_ABOUT_THE_PICTURE = re.compile(r"exceed|too (large|many|small)|dimension|corrupt|could not process", re.I)


def pictures_in(request: ChatRequest) -> list[Picture]:
    return [picture for message in request.messages for picture in message.get("pictures", ())]


def says_it_cannot_see(refusal: Refusal) -> bool:
    is_about_sight = _BLIND.search(refusal.said) and not _ABOUT_THE_PICTURE.search(refusal.said)
    return refusal.status in (400, 404, 415, 422, 500, 501) and bool(is_about_sight)


def without_pictures(request: ChatRequest) -> ChatRequest:
    """The model is told of each, so that it does not make up what it shows."""
    return replace(request, messages=[_told(each) if "pictures" in each else each for each in request.messages])


def without_bytes(body: Any, pictures: list[Picture]) -> Any:
    if isinstance(body, dict):
        return {key: without_bytes(value, pictures) for key, value in body.items()}
    if isinstance(body, list):
        return [without_bytes(item, pictures) for item in body]
    names = (picture.name for picture in pictures if isinstance(body, str) and body.endswith(picture.data))
    return next((f"‹{name}›" for name in names), body)


def _told(message: Message) -> Message:
    lines = [f"(The picture {picture.name} is attached, but you cannot see it.)" for picture in message["pictures"]]
    return {"role": message["role"], "content": "\n".join([*lines, message["content"]]).strip()}
