"""A real server and a real worker, on PostgreSQL and Redis."""

import asyncio

from tests.support.graphs import CHAT, document, node
from tests.support.provider import Pause
from tests.support.remote import Account, answers_in


async def test_an_approval_wakes_a_run_in_a_worker_which_sigterm_lets_end(installation, services, provider):
    installation.environment |= services.cluster() | provider.environment
    server, worker = installation.serve("--no-worker"), installation.worker()
    installation.add_users("ada")
    wires = CHAT.replace("start.output>", "start.output>ask.input ask.approved>")
    graph = installation.publish(document(wires, ask=node("approval")))
    provider.script("one", rest := Pause(), " two")
    async with Account(server.url) as ada:
        chat = await ada.chat(graph)
        run = await chat.say("go")
        await chat.hear('aria-busy=\\"false\\"')  # it waits, and the worker has let it go
        await chat.socket.send_json({"type": "decide", "run": run, "ask": "ask#1", "approved": True})
        await chat.hear('"one"')
        worker.terminate()
        await asyncio.sleep(0.5)  # for a worker that did not wait, to be gone
        rest.set()
        assert answers_in((await chat.ended())[1]) == ["one two"]
    assert (worker.wait(30), len(provider.requests)) == (0, 1)
