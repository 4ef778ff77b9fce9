"""In a test, a request that an earlier test has made takes that one's reply.

Its stored form is read by later releases, as that of `stored_reply` is.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Reply
from graphs.providers.metering import MeteredRequest, report


class ModelExchange(NamedTuple):
    body: dict[str, Any]  # as it was sent
    written: dict[str, str]  # by port
    reply: Reply


def digest_of(connection: Connection, request: ChatRequest, caught_tags: Sequence[str]) -> str:
    """Of all that can change the reply, or the ports that it goes to."""
    server = [connection.provider, connection.base_url, connection.protocol, connection.headers, connection.body_fields]
    asked = asdict(request) | {"model": request.model or connection.model}
    if request.may_call:
        del asked["may_call"]  # so that the replies which earlier releases stored still match
    return hashlib.sha256(json.dumps([server, asked, list(caught_tags)]).encode()).hexdigest()


def write(exchange: ModelExchange) -> dict[str, Any]:
    reply = vars(exchange.reply) | {"cautions": list(map(str, exchange.reply.cautions))}
    return {"body": exchange.body, "written": exchange.written, "reply": reply}


def take(saved: dict[str, Any], connection: Connection) -> ModelExchange:
    """Also tells the meter what has been spared."""
    reply = Reply(**saved["reply"])
    report(MeteredRequest("chat", connection, saved["body"].get("model", ""), reply, "reused"))
    return ModelExchange(saved["body"], saved["written"], reply)
