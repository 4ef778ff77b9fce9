"""What a request costs, in billionths of a dollar, so that sums are exact. None is a cost that is not known."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.providers.connection import Connection
from graphs.providers.messages import Reply
from graphs.providers.metering import MeteredRequest
from graphs.providers.presets import COMPATIBLE

DOLLAR = 10**9
ANY_MODEL = "*"
CHARS_PER_TOKEN = 4
MOST_TOKENS = 10**9  # in one reply. A count that is larger, or negative, is a server's slip

_NUMBER = r"\$?(\d{1,5}(?:[.,]\d{1,9})?)"
_LINE = re.compile(rf"(\S+)\s+{_NUMBER}\s+{_NUMBER}(?:\s+{_NUMBER})?")
_LISTED_AS = {"gemini": "google"}


class Rates(NamedTuple):
    """In dollars for a million tokens."""

    input: Decimal
    output: Decimal
    cached: Decimal


ASSUMED_RATES = Rates(Decimal(15), Decimal(75), Decimal(15))  # for a model with no price; few models cost more


@lru_cache
def own_rates(text: str) -> dict[str, Rates]:
    """From lines of `MODEL INPUT OUTPUT [CACHED]`. Raises Failure."""
    rates = {}
    for number, line in enumerate(text.splitlines(), 1):
        if found := _LINE.fullmatch(line.strip()):
            numbers = (found[2], found[3], found[4] or found[2])
            rates[found[1]] = Rates(*(Decimal(each.replace(",", ".")) for each in numbers))
        elif line.strip():
            raise Failure(_("Line %(line)s is not a model's name with two or three prices.", line=number))
    return rates


def own_rates_for(connection: Connection, model: str) -> Rates | None:
    rates = own_rates(connection.prices)
    return rates.get(model) or rates.get(ANY_MODEL)


def is_free(request: MeteredRequest) -> bool:
    """Whether it costs nothing, however it ends."""
    own = own_rates_for(request.connection, request.model)
    return request.connection.is_builtin or (own is not None and not any(own))


async def load_list_for(requests: Iterable[MeteredRequest]) -> None:
    """Await it before pricing these on the event loop: loading the list of prices takes about a second."""
    if not _load_list.cache_info().currsize and any(map(_is_listed, requests)):
        await in_thread(_load_list)


def cost_of(request: MeteredRequest) -> int | None:
    if is_free(request) or request.ending in ("unsent", "refused"):
        return 0
    if request.ending in ("failed", "stopped"):
        return None
    own, reply = own_rates_for(request.connection, request.model), request.reply
    if reply.billed is not None and not own:
        return round(reply.billed * DOLLAR)
    if not has_counts(reply):
        return None
    return _at_rates(reply, own) if own else _as_listed(request)


def likely_tokens(request: MeteredRequest) -> Reply:
    """As far as the provider has not told them, they are guessed. An event of a stream is about a token."""
    told = request.reply if has_counts(request.reply) else Reply()
    if request.ending == "ok" and told.input_tokens:
        return told
    read = told.input_tokens or max(1, request.chars_sent // CHARS_PER_TOKEN)
    return Reply(input_tokens=read, output_tokens=max(told.output_tokens, request.events_received))


def estimate_of(request: MeteredRequest, tokens: Reply) -> tuple[int, bool]:
    """What budgets count for a request of unknown cost, and whether that is at the assumed rates.

    So neither pressing Stop nor a model with no price is a way around a budget.
    """
    priced = cost_of(replace(request, reply=tokens, ending="ok"))
    return (_at_rates(tokens, ASSUMED_RATES), True) if priced is None else (priced, False)


def _at_rates(reply: Reply, rates: Rates) -> int:
    fresh = reply.input_tokens - reply.cached_tokens
    millionths = fresh * rates.input + reply.cached_tokens * rates.cached + reply.output_tokens * rates.output
    return round(millionths * DOLLAR / 10**6)


def has_counts(reply: Reply) -> bool:
    counts = (reply.output_tokens, reply.reasoning_tokens, reply.cached_tokens, reply.cache_write_tokens)
    are_sound = all(0 <= count <= MOST_TOKENS for count in counts)
    return are_sound and max(1, reply.cached_tokens + reply.cache_write_tokens) <= reply.input_tokens <= MOST_TOKENS


def _is_listed(request: MeteredRequest) -> bool:
    """Whether the list is where its price would come from."""
    has_own_price = is_free(request) or own_rates_for(request.connection, request.model)
    return not (has_own_price or _is_own_server(request.connection))


def _is_own_server(connection: Connection) -> bool:
    is_local = connection.provider == COMPATIBLE and not connection.base_url.startswith("https://")
    return is_local or connection.provider == "ollama"


def listed_context_size(connection: Connection, model: str) -> int | None:
    """The list has that too. Call it on a thread, since it may load the list."""
    if _is_own_server(connection):
        return None
    from genai_prices import Usage, calc_price

    with suppress(LookupError, ValueError):
        return calc_price(Usage(), _listed_name(model), **_listed_provider(connection)).model.context_window
    return None


@cache
def _load_list() -> None:
    from genai_prices.data_snapshot import get_snapshot

    get_snapshot()


def _as_listed(request: MeteredRequest) -> int | None:
    connection, reply = request.connection, request.reply
    if not _is_listed(request):
        return None
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=reply.input_tokens,
        cache_read_tokens=reply.cached_tokens,
        cache_write_tokens=reply.cache_write_tokens,
        output_tokens=reply.output_tokens,
    )
    for model in filter(None, (reply.model, request.model)):
        with suppress(LookupError, ValueError):
            price = calc_price(usage, _listed_name(model), **_listed_provider(connection))
            return round(price.total_price * DOLLAR)
    return None


def _listed_name(model: str) -> str:
    """Without Gemini's prefix, and without the suffixes by which OpenRouter only chooses among hosts."""
    return re.sub(r"^models/|:(nitro|floor)$", "", model)


def _listed_provider(connection: Connection) -> dict[str, Any]:
    if connection.provider == COMPATIBLE:
        return {"provider_api_url": connection.base_url}
    return {"provider_id": _LISTED_AS.get(connection.provider, connection.provider)}
