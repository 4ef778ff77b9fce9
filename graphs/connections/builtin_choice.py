"""Changes the built-in chat model. The old one answers until the new one has been fetched and has loaded."""

import asyncio

from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation

from graphs.engine.phrases import Failure, Phrase
from graphs.infra import jobs
from graphs.infra.database import in_database, in_transaction
from graphs.models import BuiltinChoice
from graphs.providers import builtin
from graphs.providers.builtin import supervisor

PROGRESS_SECONDS = 0.5


def current() -> BuiltinChoice:
    return BuiltinChoice.objects.first() or BuiltinChoice()


@transaction.atomic
def choose(model: str) -> None:
    """Choosing the one that is in use calls a change off."""
    choice, _is_new = BuiltinChoice.objects.select_for_update().get_or_create(pk=BuiltinChoice.ONLY)
    if choice.is_fetching and choice.wanted == model:
        return
    choice.wanted = "" if model == builtin.chat_model(choice.model) else model
    choice.attempt += 1
    choice.failed, choice.remark, choice.percent = False, "", None
    choice.language = translation.get_language()
    choice.save()
    _enqueue()


@transaction.atomic
def call_off(model: str) -> None:
    """An older page must not call off a later choice."""
    if choice := BuiltinChoice.objects.select_for_update().filter(wanted=model).first():
        choose(builtin.chat_model(choice.model))


def _due() -> QuerySet[BuiltinChoice]:
    return BuiltinChoice.objects.filter(failed=False).exclude(wanted="")


def _enqueue() -> None:
    if _due().exists():
        jobs.enqueue(FETCH_MODEL, {}, key=FETCH_MODEL.name)


async def _fetch() -> None:
    if choice := await in_database(_due().first):
        with translation.override(choice.language):
            await _prepare(choice.wanted, _due().filter(attempt=choice.attempt))


async def _prepare(model: str, row: QuerySet[BuiltinChoice]) -> None:
    shown: dict[str, object] = {"remark": ""}

    def show(text: Phrase | str, progress: float | None = None) -> None:
        shown.update(remark=str(text), percent=None if progress is None else int(progress * 100))

    work = asyncio.create_task(supervisor.prepare(model, show))
    try:
        while not (await asyncio.wait([work], timeout=PROGRESS_SECONDS))[0]:
            if not await in_transaction(row.update, **shown):
                return
        work.result()
    except Failure as failure:
        await in_transaction(row.update, failed=True, remark=str(failure))
    else:
        await in_transaction(row.update, model=model, wanted="", remark="")
    finally:
        work.cancel()


FETCH_MODEL = jobs.Job(name="fetch_model", queue="models", work=_fetch, recover=_enqueue, at_once=1)
