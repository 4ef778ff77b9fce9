"""Langflow's webhooks and schedules are components. Here each is the Entry, and a trigger that the report offers."""

from graphs.importers.drawing import ENTRY, MESSAGE
from graphs.importers.langflow.flow import Component, Flow, Given


def webhook(flow: Flow, component: Component) -> None:
    """The older one gives the body itself, and the newer an event that holds it."""
    flow.drawing.cards[ENTRY].settings["form"] = False
    flow.drawing.start_by_webhook()
    of_an_event = {"keys": {"payload": ""}, "has_other_keys": False} if component.kind != "Webhook" else {}
    component.gives(Given.of("message", after=(MESSAGE,), wire=MESSAGE, **of_an_event))


def schedule(flow: Flow, component: Component) -> None:
    flow.drawing.start_by_schedule(component["cron_expression"].text, component["timezone"].text)
    component.gives(Given.of("now", after=(MESSAGE,), keys={}, has_other_keys=False))
