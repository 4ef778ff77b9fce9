"""Reports each request for a reply, embeddings or a ranking to whoever pays for the current task."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal

from graphs.engine.step import current_step
from graphs.providers.connection import Connection
from graphs.providers.messages import Reply
from graphs.providers.refusals import Refusal


@dataclass
class Request:
    kind: Literal["chat", "embedding", "rerank"]
    connection: Connection
    model: str
    reply: Reply  # for its tokens, as far as they were told
    ending: Literal["ok", "refused", "failed", "stopped", "reused"] = "ok"
    was_accepted: bool = False  # the provider began to answer, and so may charge
    # For a guess at the tokens of one that is cut short
    chars_sent: int = 0
    events_heard: int = 0
    step: str = field(default_factory=current_step.get)


meter: ContextVar[Callable[[Request], None]] = ContextVar("meter", default=lambda request: None)


@contextmanager
def metered(request: Request) -> Iterator[Request]:
    try:
        yield request
    except asyncio.CancelledError:
        request.ending = "stopped"
        raise
    except Exception as error:
        request.ending = "refused" if isinstance(error, Refusal) and not request.was_accepted else "failed"
        raise
    finally:
        meter.get()(request)
