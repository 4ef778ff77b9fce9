"""Waiting for a reader costs the server no thread."""

import asyncio
import io
import tempfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from graphs.documents import reading
from graphs.engine.phrases import Failure
from graphs.helpers.launcher import Helper
from tests.support.sockets import eventually


@pytest.fixture
def stuck_readers(monkeypatch):
    """Real readers, each of which waits for a file that never ends."""
    started = []

    def start(*arguments, environment, stdin, stdout):
        started.append(Helper(*arguments, stdout=stdout))
        return started[-1]

    monkeypatch.setattr(reading, "Helper", start)
    yield started
    for helper in started:
        helper.close()


async def read():
    async with reading.read_passages(".txt", io.BytesIO(), 800):
        pass


async def test_a_slow_file_leaves_the_shared_threads_free_and_its_reader_ends_with_it(stuck_readers):
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
    slow = asyncio.create_task(read())
    try:
        await eventually(lambda: stuck_readers)
        assert await asyncio.wait_for(asyncio.to_thread(str, "served"), 10) == "served"
    finally:
        slow.cancel()
        await asyncio.wait([slow])
    assert stuck_readers[0].returncode is not None


async def test_a_file_that_takes_too_long_is_told_the_limit(stuck_readers, monkeypatch):
    monkeypatch.setattr(reading, "SECONDS", 0.01)
    with pytest.raises(Failure, match=r"longer than the limit of 0\.01 seconds\. Split the file"):
        await read()


async def test_a_long_scan_has_its_time_anew_after_each_page(monkeypatch):
    """The reader's clock is moved on by hand, past the limit in all but never between two pages."""
    loop, polls = asyncio.get_running_loop(), iter([None, None, None, None, 0])
    clock, passed = loop.time, []
    monkeypatch.setattr(loop, "time", lambda: clock() + sum(passed))

    with tempfile.TemporaryFile(buffering=0) as output:

        def poll():
            passed.append(reading.SECONDS * 0.6)
            output.write(b"\n")
            return next(polls)

        await reading._wait_for(SimpleNamespace(poll=poll, returncode=0), output)
    assert sum(passed) > reading.SECONDS * 2
