"""What a person on a chat page is told while nothing is written yet."""

from tests.nodes.test_agents import CALCULATOR, SUM, WITH_TOOL
from tests.support.provider import Pause
from tests.support.sockets import Tab, eventually


async def test_they_are_told_of_a_queue_and_not_of_the_connection(program, provider, cookie, monkeypatch):
    monkeypatch.setenv("PROVOD_CALLS_AT_ONCE", "1")
    provider.script(pause := Pause(), "Done")
    route = await program.deploy()
    await program.do(f"{route}/runs", message="first")
    await eventually(lambda: provider.requests)
    async with Tab(f"{route}/chat/", cookie) as tab:
        await tab.say("second")
        assert "default" not in str(await tab.hear("run", "waiting its turn"))
        pause.set()
        assert "echo: second" in await tab.ended()


async def test_they_see_a_long_turn_go_on_and_not_its_calls(program, provider, cookie):
    for script in ((SUM,), (SUM,), (SUM,), (pause := Pause(), "Done")):
        provider.script(*script)
    route = await program.deploy(WITH_TOOL, tool=CALCULATOR)
    async with Tab(f"{route}/chat/", cookie) as tab:
        await tab.say("Add")
        await tab.hear("run", "Steps so far: 3")
        pause.set()
        await tab.ended()
    assert "calculator" not in str(tab.heard)
