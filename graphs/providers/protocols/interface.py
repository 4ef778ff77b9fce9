"""What a protocol supplies: how a request is written, and how its reply is read."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from graphs.engine.shapes import Malformed
from graphs.providers import endings, refusals
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Reply
from graphs.providers.presets import Accepts

Body = dict[str, Any]

MOST_DOLLARS = 100_000  # for one reply. More is a server's slip


class Reader(ABC):
    """Reads one reply, and passes its text and reasoning on as they come."""

    def __init__(self, connection: Connection, listener: Listener, asked: Body) -> None:
        self.connection = connection
        self.asked = asked
        self.listener = listener
        self.reply = Reply()
        self.ended = False  # the provider said so, as a connection that merely closes does not
        self.was_empty = False  # the last event added nothing to the reply
        self.stop_reason = ""
        self.refusal = ""
        self.cuts_silently = False  # the reply shows that it comes from a server which does

    def take_line(self, data: bytes) -> bool:
        """Returns whether the event held anything. Some servers send empty ones to keep the connection open."""
        self.was_empty = not data
        if data == b"[DONE]":  # gateways add it in every protocol
            self.take_done()
        elif data:
            self.take(data)
        return not self.was_empty

    def take_done(self) -> None:  # noqa: B027 (only Chat Completions gives it a meaning)
        pass

    @abstractmethod
    def take(self, data: bytes) -> None:
        """Takes one event of the stream. Raises Malformed, or Failure if it is an error."""

    def take_whole(self, content: bytes) -> None:
        """Takes the reply of a server that does not stream."""
        raise Malformed("it is no stream")

    @abstractmethod
    def gather(self) -> None:
        """Puts the tool calls into the reply, and whatever must go back with them."""

    def take_model_and_cost(self, model: Any, usage: Any) -> None:
        if isinstance(model, str):
            self.reply.model = self.reply.model or model
        if isinstance(usage, dict) and self.connection.accepts("").tells_cost:
            # With the customer's own key, `cost` is only OpenRouter's fee, and the model's maker charges the rest.
            details = usage.get("cost_details") if usage.get("is_byok") else None
            upstream = details.get("upstream_inference_cost") if isinstance(details, dict) else None
            amounts: list[Any] = [usage.get("cost"), upstream or 0]
            if all(type(amount) in (int, float) and 0 <= amount < MOST_DOLLARS for amount in amounts):
                self.reply.billed = sum(amounts)

    def finish(self) -> Reply:
        self.gather()
        refusal = refusals.quoted(self.connection, self.refusal) if self.refusal else ""
        endings.judge(self.reply, self.stop_reason, refusal)
        return self.reply


def _no_headers(body: Body) -> dict[str, str]:
    return {}


@dataclass(frozen=True)
class ChatProtocol:
    """One way of asking. `body_for` may give None for a field that is not to be sent."""

    path: str
    body_for: Callable[[ChatRequest, Accepts, str], Body]  # the last is the provider's key
    reader: type[Reader]
    headers_for: Callable[[Body], dict[str, str]] = _no_headers
