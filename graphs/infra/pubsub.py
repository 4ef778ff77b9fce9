"""Delivers notices to whoever listens on a topic: in this process, and through a relay in the others."""

import asyncio
from collections.abc import Callable
from contextvars import Context, copy_context
from functools import partial
from typing import Protocol

from django.db import transaction

from graphs.infra.notices import Notice

Listener = Callable[[Notice], None]

DUE_RUNS_TOPIC = "runs"
BOTS_TOPIC = "bots"  # one has been made, changed or paused


class Relay(Protocol):
    """Carries notices to and from the other processes."""

    connected: bool

    def follow(self, topic: str, wanted: bool) -> None: ...

    def forward(self, topic: str, notice: Notice, perishable: bool = False) -> None: ...


_listeners: dict[str, dict[Listener, tuple[asyncio.AbstractEventLoop, Context]]] = {}
relay: Relay | None = None  # None where one process does everything


def subscribe(topic: str, listener: Listener) -> Callable[[], None]:
    """Returns the function that ends the subscription. The listener keeps its own context, and so its language."""
    if relay and topic not in _listeners:
        relay.follow(topic, True)
    _listeners.setdefault(topic, {})[listener] = asyncio.get_running_loop(), copy_context()

    def unsubscribe() -> None:
        if _listeners.get(topic, {}).pop(listener, None) and not _listeners[topic]:
            del _listeners[topic]
            if relay:
                relay.follow(topic, False)

    return unsubscribe


def topics() -> list[str]:
    return list(_listeners)


def publish(topic: str, notice: Notice) -> None:
    """Tells the topic's listeners in every process. Any thread may call it."""
    deliver(topic, notice)
    if relay:
        relay.forward(topic, notice)


def deliver(topic: str, notice: Notice) -> None:
    """Tells the topic's listeners in this process alone."""
    for listener, (loop, context) in list(_listeners.get(topic, {}).items()):
        loop.call_soon_threadsafe(listener, notice, context=context)


def publish_on_commit(topic: str, notice: Notice) -> None:
    transaction.on_commit(partial(publish, topic, notice))


def graph_topic(graph_id: object) -> str:
    return f"graph.{graph_id}"


def user_topic(user_id: object) -> str:
    return f"user.{user_id}"


def conversation_topic(conversation_id: object) -> str:
    return f"conversation.{conversation_id}"


def bot_topic(bot_id: object) -> str:
    return f"bot.{bot_id}"


def run_topic(run_id: object) -> str:
    """What its executor is to hear: a stop, a decision."""
    return f"run.{run_id}"


def events_topic(run_id: object) -> str:
    return f"events.{run_id}"
