"""Requests that arrive together are parsed a few at a time, and their callers by turns."""

import asyncio
from unittest.mock import Mock

import pytest

from provod import lobby


def request(token, number=0, header=b"Authorization"):
    return b"POST /%d HTTP/1.1\r\n%s: Bearer %s\r\n\r\n" % (number, header, token)


def connection():
    return Mock(connected=True, disconnecting=False)


@pytest.mark.parametrize("header", [b"Authorization", b"cookie", b"X-No-Credential"])
async def test_somebody_behind_a_hundred_requests_is_let_in_at_the_next_turn(header):
    waiting, parsed = lobby.Lobby(asyncio.get_running_loop()), []
    many = [request(b"ada", number, header) for number in range(100)]
    for data in [*many, request(b"bob")]:
        waiting.receive(connection(), parsed.append, data)
    assert parsed == many[:1]
    await asyncio.sleep(0)
    assert len(parsed) == 1 + lobby.LET_IN_TOGETHER and parsed[2] == request(b"bob")
    for _turn in many:
        await asyncio.sleep(0)
    assert parsed == [*many[:2], request(b"bob"), *many[2:]]


async def test_a_connection_keeps_its_order_and_one_that_closed_or_broke_harms_no_other():
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(lambda *error: None)
    waiting, parsed = lobby.Lobby(loop), []
    first, closed, broken, slow = (connection() for _each in range(4))
    waiting.receive(first, parsed.append, b"first")
    waiting.receive(closed, parsed.append, b"closed")
    waiting.receive(broken, Mock(side_effect=ValueError), b"broken")
    waiting.receive(slow, parsed.append, request(b"ada"))
    waiting.receive(slow, parsed.append, b"its body")
    closed.connected = False
    for _turn in range(3):
        await asyncio.sleep(0)
    assert parsed == [b"first", request(b"ada") + b"its body"]
    broken.abortConnection.assert_called_once()
    assert [name for name, *_call in slow.method_calls] == ["pauseProducing", "pauseProducing", "resumeProducing"]
