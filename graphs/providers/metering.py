"""Reports each request for a reply, embeddings or a ranking to whoever pays for the current task."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Literal, Protocol

from graphs.engine.phrases import Failure
from graphs.engine.step import current_step
from graphs.providers.connection import Connection
from graphs.providers.messages import Reply
from graphs.providers.refusals import ProviderError, Refusal

Kind = Literal["chat", "embedding", "rerank"]
# "unsent" never reached the provider, "refused" was turned away by it, and "failed" broke off after it was sent.
Ending = Literal["ok", "unsent", "refused", "failed", "stopped", "reused"]

# With these, as with 5xx, a provider turns away any request: for its key, its credit or its load.
_UNAVAILABLE = (401, 402, 403, 408, 409, 429)


@dataclass(eq=False)
class MeteredRequest:
    kind: Kind
    connection: Connection
    model: str
    reply: Reply  # for its tokens, as far as they were told
    ending: Ending = "ok"
    was_accepted: bool = False  # the provider began to answer, and so may charge
    met_outage: bool = False  # it failed because the provider was not available, and not for what it asked
    # For a guess at the tokens of one that is cut short
    chars_sent: int = 0
    events_received: int = 0
    step: str = field(default_factory=current_step.get)


class Meter(Protocol):
    def begin(self, request: MeteredRequest) -> None:
        """Called just before the request is sent."""

    def end(self, request: MeteredRequest) -> None:
        """Also called, with no `begin`, for a request that was never going to be sent."""


@dataclass
class Recorder:
    """A meter that only keeps the requests, in the order in which they ended."""

    requests: list[MeteredRequest] = field(default_factory=list)

    def begin(self, request: MeteredRequest) -> None:
        pass

    def end(self, request: MeteredRequest) -> None:
        self.requests.append(request)


meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered(request: MeteredRequest) -> Iterator[None]:
    """Goes around the sending of a request and the reading of its answer."""
    if current := meter.get():
        current.begin(request)
    try:
        yield
    except (asyncio.CancelledError, Exception) as error:
        request.ending, request.met_outage = _ending_by(error, request), is_outage(error)
        raise
    finally:
        report(request)


@contextmanager
def before_sending(kind: Kind, connection: Connection, model: str) -> Iterator[None]:
    """Goes around a look-up that a call needs. If that fails, so has the call, which was never sent."""
    try:
        yield
    except Failure as failure:
        report(MeteredRequest(kind, connection, model, Reply(), "unsent", met_outage=is_outage(failure)))
        raise


def report(request: MeteredRequest) -> None:
    if current := meter.get():
        current.end(request)


def is_outage(error: BaseException) -> bool:
    """Whether an error of a call says that the provider is not available, and nothing about the request."""
    if isinstance(error, Refusal):
        return error.status in _UNAVAILABLE or error.status >= 500
    return isinstance(error, Failure) and not isinstance(error, ProviderError)


def _ending_by(error: BaseException, request: MeteredRequest) -> Ending:
    from graphs.providers.outbound import NotSent  # the HTTP client is loaded on first use

    if isinstance(error, asyncio.CancelledError):
        return "stopped"
    if isinstance(error, NotSent):
        return "unsent"
    return "refused" if isinstance(error, ProviderError) and not request.was_accepted else "failed"
