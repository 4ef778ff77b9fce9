"""A helper process that dies is reported by its real cause, and that is not remembered."""

import os
import signal
import subprocess
from collections import deque

import pytest

from graphs.documents import reading
from graphs.editing import drafts
from graphs.editing.changes import Records
from graphs.engine.phrases import Failure
from graphs.helpers.launcher import Helper
from graphs.templating import isolation
from tests.support.graphs import graph
from tests.support.running import run_step, text


@pytest.fixture
def doomed(monkeypatch):
    """The next helpers each get one of the signals in this list."""
    signals = []

    def start(*arguments, **options):
        helper = Helper(*arguments, **options)
        if signals:
            os.kill(helper.pid, signals.pop())
        return helper

    monkeypatch.setattr(isolation, "_idle", deque())
    monkeypatch.setattr(isolation, "Helper", start)
    monkeypatch.setattr(reading, "Helper", start)
    return signals


async def test_one_death_costs_a_template_nothing(doomed):
    doomed.append(signal.SIGKILL)
    assert (await run_step(text("once {{ input }}"))).answer == "once hi"


@pytest.mark.parametrize(("number", "cause"), [(signal.SIGKILL, "was killed"), (signal.SIGBUS, r"crashed \(Bus error")])
async def test_a_death_is_named_and_logged(doomed, caplog, number, cause):
    doomed += [number] * 3
    with pytest.raises(Failure, match=cause):
        await isolation.isolated("holds", "true", {})
    with pytest.raises(Failure, match=cause):
        await reading.read_passages(".txt", subprocess.DEVNULL, 800).__aenter__()
    assert caplog.text.count(f"ended with {-number}") == 3


def test_a_helper_that_cannot_load_says_why_in_the_log(caplog):
    helper = Helper("graphs.no_such_module")
    assert "server's log" in str(helper.cause_of_death(seconds=2, megabytes=512))
    assert "No module named graphs.no_such_module" in caplog.text
    helper.close()


def test_neither_the_template_nor_its_plan_keeps_the_fault(doomed, monkeypatch):
    monkeypatch.setattr(drafts, "PROVISIONAL_SECONDS", 0)
    wired = graph("start.output>it.never_seen_before it.output>out.input", it=text("{{ never_seen_before | trim }}"))
    draft = drafts.Draft(1, Records.of(wired))
    doomed += [signal.SIGKILL] * 10
    assert "was killed" in str(draft.plan.problems)
    doomed.clear()
    assert draft.plan.problems == []
    assert draft.plan is draft.plan
