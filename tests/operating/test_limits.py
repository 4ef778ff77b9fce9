import socket

from graphs.engine import limits
from graphs.infra import rate_limits
from tests.support.running import run, text


def test_a_runaway_script_is_slowed_and_others_are_not(signed_in, settings, monkeypatch, client):
    settings.REQUESTS_PER_SECOND = 3e-9
    monkeypatch.setattr(rate_limits, "REQUEST_WINDOW_SECONDS", 1.1e9)  # one window, with room for three
    assert [signed_in.get("/accounts/me/").status_code for _ in range(4)] == [200, 200, 200, 429]
    assert type(client)().get("/accounts/login/").status_code == 200


def test_a_huge_body_is_refused_before_it_is_sent(migrated):
    with socket.create_connection(("127.0.0.1", migrated.serve().port), timeout=30) as sender:
        sender.sendall(b"POST /setup/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n")
        assert sender.recv(200).startswith(b"HTTP/1.1 413")


async def test_the_values_of_a_run_are_bounded_in_all(monkeypatch):
    monkeypatch.setattr(limits, "RUN_CHARS", 5_000)
    wires = "start.output>a.input a.output>b.input b.output>c.input c.output>out.input c.error>out.input"
    turn = await run(wires, a=text("{{ 'x' * 1000 }}"), b=text("{{ input }}"), c=text("{{ input }}"))
    assert "in all" in turn.events[-1]["error"]
