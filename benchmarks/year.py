"""A server after long use, against the same one when it was new: `python -m benchmarks.year`."""

import asyncio
import re
import time
from statistics import median

from benchmarks import aging, measure, rig
from tests.support.graphs import CHAT, document, node
from tests.support.remote import Account
from tests.support.server import Installation, until

FIRST_RUNS = 60  # they fill the first page of each list
QUESTION = "70 0 Tell me more about it, in a few plain sentences, and say what I should look at next."
WINDOW = document(f"{CHAT} past.data>reply.history", past=node("chat_history", limit=40)) | {"name": "Window"}


async def storage(site: Installation, ada: Account, name: str, graph: str) -> None:
    added = []
    for turns in (1, 30, 300):
        before, chat, text = aging.bytes_stored(site), await ada.chat(graph), 0
        for _turn in range(turns):
            await chat.say(QUESTION)
            text += len(QUESTION) + sum([len(each) async for each in rig.tokens_of(chat)])
        added.append(aging.bytes_stored(site) - before)
    print(f"{name}: 300 turns take {added[2] / text:.1f}× their text, and {added[2] / added[1]:.1f}× what 30 take.")


async def page_times(ada: Account, graph: str, team: str) -> dict[str, float]:
    of_graph = ["", "runs/", "conversations/", "chat/", "activity/", "activity/?outcome=failed", "tests/", "triggers/"]
    of_graph += ["history/", "publication/", "sharing/"]
    pages = {f"GRAPH/{each}": f"/graphs/{graph}/{each}" for each in of_graph}
    pages |= {f"TEAM/{each}": team + each for each in ("", "costs/", "members/", "knowledge/", "connections/")}
    pages |= {each: each for each in ("/inbox/", "/assistants/", "/administration/")}
    pages["a trace"] = re.search(r"/runs/[\w-]{36}/", await ada.get(f"/graphs/{graph}/runs/"))[0]
    visits = {name: lambda path=path: ada.get(path) for name, path in pages.items()}
    visits["New conversation"] = lambda: ada.post(f"/graphs/{graph}/conversations/new/")
    times = {}
    for name, visit in visits.items():
        seconds = []
        for _load in range(9):
            started = time.monotonic()
            await visit()
            seconds.append(time.monotonic() - started)
        times[name] = median(seconds)
    return times


async def pages(site: Installation, ada: Account) -> None:
    team, editor = await rig.home_team(ada), await rig.over_sockets(ada, site.graph, 1)
    api = measure.over_http(ada.http, f"{ada.url}/v1", site.graph, site.token)
    for source in (editor, api) * FIRST_RUNS:
        await measure.one_chat(source, 5, 0)
    fresh, first_token = await page_times(ada, site.graph, team), await measure.first_token(editor)
    for way in ("draft", "api"):
        aging.multiply(site, site.graph, way)
    old = await page_times(ada, site.graph, team)
    print(f"With {aging.RUNS:,} runs in the editor, and as many through the API:")
    for name in sorted(fresh, key=lambda name: fresh[name] / old[name]):
        print(f"  {name:<32}{old[name] / fresh[name]:>6.1f}× of {fresh[name] * 1000:.0f} ms")
    editor = await rig.over_sockets(ada, site.graph, 1)  # the first has answered no ping meanwhile
    print(f"  {'a first token':<32}{await measure.first_token(editor) / first_token:>6.1f}×")


async def space_after_deleting(site: Installation, ada: Account) -> None:
    empty = aging.bytes_stored(site)
    team = await aging.old_team(site, ada, aging.RUNS // 10)
    full = aging.bytes_stored(site)
    await ada.post(f"{team}delete/", data={"name": "Old"})
    until(lambda: not aging.count_of(site, "graphs_removal"), 600)
    print(f"Deleting a team gives back {(full - aging.bytes_stored(site)) / (full - empty):.0%} of its space.")


async def main(provider: str) -> None:
    with rig.provod(provider) as site:
        async with Account(site.server.url) as ada:
            await storage(site, ada, "With the last 40 messages", site.publish(WINDOW))
            await storage(site, ada, "With no limit on history", site.graph)
            await space_after_deleting(site, ada)
    with rig.provod(provider) as site:
        async with Account(site.server.url) as ada:
            await pages(site, ada)


if __name__ == "__main__":
    with rig.provider() as url:
        asyncio.run(main(url))
