"""Tells open sockets that something happened. A notice only prompts: the facts are read from the database."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any

from django.db import transaction

Notice = dict[str, Any]
Listener = Callable[[Notice], None]

_listeners: dict[str, dict[Listener, asyncio.AbstractEventLoop]] = {}


def subscribe(topic: str, listener: Listener) -> Callable[[], None]:
    """Returns the function that ends the subscription."""
    _listeners.setdefault(topic, {})[listener] = asyncio.get_running_loop()

    def unsubscribe() -> None:
        _listeners.get(topic, {}).pop(listener, None)
        if not _listeners.get(topic):
            _listeners.pop(topic, None)

    return unsubscribe


def publish(topic: str, notice: Notice) -> None:
    """From any thread."""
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
