"""A run whose write the database rejects fails, and holds up no other."""

from uuid import uuid4

import pytest
from django.db import IntegrityError

from chat import runs
from chat.journal import pages, store
from chat.models import Run
from tests.support.graphs import CHAT
from tests.support.sockets import Tab


def reject_journals(monkeypatch):
    def write(run, page, real=pages.write):
        if "poison" in repr(page):
            raise IntegrityError
        real(run, page)

    monkeypatch.setattr(pages, "write", write)


def reject_every_page_of_the_first_run(monkeypatch):
    def write(run, page, real=pages.write):
        if run.number == 1:
            raise IntegrityError
        real(run, page)

    monkeypatch.setattr(pages, "write", write)


def reject_answers(monkeypatch):
    def save_answer(run, page, ending, state=None, real=store.save_answer):
        if ending.fields["remembered_answer"] == "poison":
            raise IntegrityError
        return real(run, page, ending, state)

    monkeypatch.setattr(store, "save_answer", save_answer)


@pytest.mark.parametrize("reject", [reject_journals, reject_every_page_of_the_first_run, reject_answers])
async def test_a_run_that_cannot_be_stored_fails_and_the_next_is_answered(
    reject, program, provider, cookie, monkeypatch
):
    graph = await program.deploy(CHAT)
    reject(monkeypatch)
    provider.script("poison")
    async with Tab(f"{graph}/", cookie) as tab:
        await tab.say("first")
        assert "could not be stored" in await tab.ended("failed")
        await tab.say("second")
        assert "echo: second" in await tab.ended()
    assert sorted([run.status async for run in Run.objects.all()]) == ["failed", "ok"]


@pytest.mark.parametrize("rejections", [1, 2])
async def test_a_message_that_is_rejected_is_tried_once_more_and_then_refused(rejections, program, cookie, monkeypatch):
    graph, left = await program.deploy(CHAT), [IntegrityError()] * rejections

    async def submit(admit, real=runs.submit):
        if left:
            raise left.pop()
        return await real(admit)

    monkeypatch.setattr(runs, "submit", submit)
    async with Tab(f"{graph}/", cookie) as tab:
        await tab.say("first")
        if rejections == 1:
            assert "echo: first" in await tab.ended()
        else:
            assert "could not be stored" in (await tab.hear("refused"))["error"]


async def test_a_rating_that_is_rejected_gets_a_receipt_that_says_so(program, cookie, monkeypatch):
    def rate(*arguments):
        raise IntegrityError

    monkeypatch.setattr(runs, "rate", rate)
    async with Tab(f"{await program.deploy(CHAT)}/", cookie) as tab:
        await tab.say("first")
        await tab.ended()
        run = await Run.objects.aget()
        await tab.send_json_to({"type": "rate", "run": str(run.pk), "good": True, "receipt": str(uuid4())})
        assert "could not be stored" in (await tab.hear("receipt"))["error"]
