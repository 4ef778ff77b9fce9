"""The heavy things that one person does to a server. Each runs in a process of its own, as on another machine."""

import asyncio
import json
import re
from dataclasses import dataclass

from benchmarks import measure, rig, upload
from tests.support.graphs import document, node
from tests.support.remote import Account

LONG_ANSWER = "## A heading\n\nSome **bold** words, a [link](https://example.com) and `code`.\n\n- one\n- two\n\n" * 900
GRAPHS = {
    "echo": document("start.output>out.input"),
    "large": document(
        " ".join(f"step{n}.output>step{n + 1}.input" for n in range(15))
        + " start.output>make.input make.output>step0.input step15.output>size.input size.output>out.input",
        make=node("code", code="'-'.join([str(number) * 16 for number in range(100_000, 200_000)])"),
        size=node("template", template="Done"),
        **{f"step{n}": node("merge", mode="first") for n in range(16)},
    ),
    "loop": document(
        "items.data>each.input each.item>pass.input pass.output>each.next start.output>each.event "
        "each.output>done.input done.output>out.input",
        items=node("constant", value=[0] * 49_000),
        each=node("for_each"),
        done=node("template", template="Done"),
        **{"pass": node("merge", mode="first")},
    ),
}


@dataclass
class Place:
    url: str
    token: str
    graphs: dict[str, str]
    old_team: str
    long_conversation: str


async def uploads_50_mb(ada: Account, place: Place) -> None:
    await ada.post(await upload.new_base(ada), data=upload.form(49))


async def starts_1000_api_runs(ada: Account, place: Place) -> None:
    source = measure.over_http(ada.http, f"{ada.url}/v1", place.graphs["chat"], place.token)
    await asyncio.gather(*(measure.one_chat(source, 20, 200) for _run in range(1_000)))


async def pastes_9990_nodes(ada: Account, place: Place) -> None:
    pasted = {"op": "paste", "document": json.dumps(rig.chain(9_988)), "position": [0, 0]}
    await ada.post(f"/graphs/{place.graphs['canvas']}/edit/", json=pasted)


async def passes_10_mb_through_15_nodes(ada: Account, place: Place) -> None:
    await _run(ada, place.graphs["large"])


async def loops_98000_steps(ada: Account, place: Place) -> None:
    await _run(ada, place.graphs["loop"])


async def opens_that_trace(ada: Account, place: Place) -> None:
    listed = await ada.get(f"/graphs/{place.graphs['loop']}/runs/")
    await ada.get(re.search(r"/runs/[\w-]{36}/", listed)[0])


async def reopens_ten_long_answers(ada: Account, place: Place) -> None:
    chat = await ada.chat(place.graphs["echo"], place.long_conversation)
    for _answer in range(10):
        await chat.ended()
    await ada.get(f"/graphs/{place.graphs['echo']}/")


async def deletes_a_team_with_200000_runs(ada: Account, place: Place) -> None:
    await ada.post(f"{place.old_team}delete/", data={"name": "Old"})


async def _run(ada: Account, graph: str) -> None:
    chat = await ada.chat(graph)
    await chat.say("Go")
    status, html = await chat.ended(seconds=600)
    assert status == "ok", html


ALL = [
    starts_1000_api_runs,
    pastes_9990_nodes,
    passes_10_mb_through_15_nodes,
    loops_98000_steps,
    opens_that_trace,
    reopens_ten_long_answers,
    deletes_a_team_with_200000_runs,
    uploads_50_mb,  # last, since its file is read for a long time
]
