"""Models that have no price: naming them, and pricing this month's calls once somebody has given one."""

from copy import copy
from datetime import UTC, datetime, time
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from graphs.costs import spending
from graphs.engine.phrases import Failure
from graphs.infra import jobs
from graphs.infra.database import in_database, in_transaction
from graphs.models import Call, Connection
from graphs.models.budgets import days_of_this_month
from graphs.models.connections import model_connection
from graphs.models.names import row_named
from graphs.providers import connection as providers
from graphs.providers import prices
from graphs.providers.messages import Reply
from graphs.providers.metering import MeteredRequest

CALLS_TOGETHER = 100  # other people's writes go between two batches


class Unpriced(NamedTuple):
    model: str
    connection: str
    connection_id: int | None  # the server's own has none


def models_without_price(team_id: int) -> list[Unpriced]:
    """Those that the team has called in this month, by connections that it still has."""
    found = set()
    for name, model in _models_called(team_id):
        if (connection := _connection(team_id, name)) and not prices.own_rates_for(connection, model):
            row = row_named(Connection.objects.filter(team=team_id), team_id, "connection", name)
            found.add(Unpriced(model, connection.name, row.pk if row else None))
    return sorted(found)


def _calls_without_price() -> QuerySet[Call]:
    first, following = (datetime.combine(day, time(), UTC) for day in days_of_this_month())
    return Call.objects.filter(lacks_price=True, at__gte=first, at__lt=following)


def _models_called(team_id: int) -> list[tuple[str, str]]:
    return list(_calls_without_price().filter(team=team_id).values_list("connection", "model").distinct())


def _connection(team_id: int, name: str) -> providers.Connection | None:
    try:
        return model_connection(team_id, name)
    except Failure:
        return None


async def _reprice(team_id: int) -> None:
    for name, model in await in_database(_models_called, team_id):
        connection = await in_database(_connection, team_id, name)
        if connection and prices.own_rates_for(connection, model):
            calls = _calls_without_price().filter(team=team_id, connection=name, model=model)
            while await in_transaction(_reprice_some, calls, connection):
                pass


@transaction.atomic
def _reprice_some(calls: QuerySet[Call], connection: providers.Connection) -> bool:
    """Returns whether there were any."""
    changes = [spending.CallChange(call, copy(call)) for call in calls.select_for_update()[:CALLS_TOGETHER]]
    for _old, call in changes:
        spending.set_price(call, _as_request(call, connection))
    spending.store(changes)
    return bool(changes)


def _as_request(call: Any, connection: providers.Connection) -> MeteredRequest:
    reply = Reply(input_tokens=call.input_tokens, cached_tokens=call.cached_tokens, output_tokens=call.output_tokens)
    request = MeteredRequest(call.kind, connection, call.model, reply, call.ending)
    request.chars_sent, request.events_received = call.guessed_input * prices.CHARS_PER_TOKEN, call.guessed_output
    return request


def _enqueue(calls: QuerySet[Call]) -> None:
    for team_id in calls.values_list("team", flat=True).distinct():
        jobs.enqueue(REPRICE, {"team_id": team_id}, key=f"prices of {team_id}")


@receiver(post_save, sender=Connection)
def _take_new_prices(instance: Connection, **signal: Any) -> None:
    if instance.prices:
        _enqueue(_calls_without_price().filter(team=instance.team_id))


def _recover() -> None:
    """The prices of the server's own connection change only with a restart."""
    _enqueue(_calls_without_price())


REPRICE = jobs.Job(name="reprice", queue="prices", work=_reprice, recover=_recover, at_once=1)
