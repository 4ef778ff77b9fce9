"""Tells a case that met a provider's outage from one that the graph got wrong."""

from collections.abc import Iterable

from graphs.models import Call
from graphs.providers.metering import MeteredRequest


def met_outage(calls: Iterable[Call] | Iterable[MeteredRequest]) -> bool:
    """Whether a step of one run gave up on a provider that was not available. A retry that got through undoes that."""
    last = {(call.step, call.kind, call.connection): call.met_outage for call in calls}
    return any(last.values())
