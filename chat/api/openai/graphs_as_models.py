"""Published graphs as models, each known by its id, and by its name where that is not ambiguous."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib.auth.models import User

from chat.api import protocol
from graphs import access
from graphs.models import Publication


def graph_id_of(user: User, model: str) -> UUID:
    with suppress(ValueError):
        return UUID(model)
    named = access.publications_of(user).filter(name=model)
    keys = list(named.values_list("graph_id", flat=True))
    if len(keys) > 1:
        raise protocol.invalid("model", f"Several graphs have this name. Use an id: {', '.join(map(str, keys))}.")
    if not keys:
        raise protocol.unknown_model(model)
    return keys[0]


def listed(user: User) -> dict[str, Any]:
    return {"object": "list", "data": list(map(_described, access.publications_of(user).order_by("name")))}


def one(user: User, model: str) -> dict[str, Any]:
    if found := access.publications_of(user).filter(graph=graph_id_of(user, model)).first():
        return _described(found)
    raise protocol.unknown_model(model)


def _described(published: Publication) -> dict[str, Any]:
    return {
        "id": str(published.graph_id),
        "object": "model",
        "created": int(published.published_at.timestamp()),
        "owned_by": "provod",
        "name": published.name,
    }
