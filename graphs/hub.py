"""Tells open sockets that something happened. A notice only prompts: the facts are read from the database."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from django.db import transaction

if TYPE_CHECKING:
    from graphs.bridge import Bridge

Notice = dict[str, Any]
Listener = Callable[[Notice], None]

_listeners: dict[str, dict[Listener, asyncio.AbstractEventLoop]] = {}
bridge: "Bridge | None" = None  # to the other processes, where there are any


def subscribe(topic: str, listener: Listener) -> Callable[[], None]:
    """Returns the function that ends the subscription."""
    if bridge and topic not in _listeners:
        bridge.follow(topic, True)
    _listeners.setdefault(topic, {})[listener] = asyncio.get_running_loop()

    def unsubscribe() -> None:
        if _listeners.get(topic, {}).pop(listener, None) and not _listeners[topic]:
            del _listeners[topic]
            if bridge:
                bridge.follow(topic, False)

    return unsubscribe


def topics() -> list[str]:
    return list(_listeners)


def publish(topic: str, notice: Notice) -> None:
    """From any thread."""
    deliver(topic, notice)
    if bridge:
        bridge.forward(topic, notice)


def deliver(topic: str, notice: Notice) -> None:
    """To this process alone."""
    for listener, loop in list(_listeners.get(topic, {}).items()):
        loop.call_soon_threadsafe(listener, notice)


def publish_on_commit(topic: str, notice: Notice) -> None:
    transaction.on_commit(partial(publish, topic, notice))


def graph_topic(graph_id: object) -> str:
    return f"graph.{graph_id}"


def user_topic(user_id: object) -> str:
    return f"user.{user_id}"


def conversation_topic(conversation_id: object) -> str:
    return f"conversation.{conversation_id}"


def run_topic(run_id: object) -> str:
    """What its executor is to hear: a stop, a decision."""
    return f"run.{run_id}"


def events_topic(run_id: object) -> str:
    return f"events.{run_id}"
