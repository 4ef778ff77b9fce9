"""A ZIP stands for the files in it."""

import zipfile

import pytest

from graphs.documents import bundles
from graphs.engine import limits, progress
from graphs.engine.phrases import Failure
from graphs.inputs import zips
from graphs.inputs.attaching import attach
from graphs.inputs.files import FilesInMemory
from tests.support.graphs import CHAT, node
from tests.support.running import Talk
from tests.tables.files import THROUGH, query, remarks_of, send, zipped

LISTING = node("template", template="{% for file in files %}{{ file.name }}={{ file.text }} {% endfor %}")
EACH = "start.output>each.input each.item>reply.input model.llm>reply.llm reply.output>each.next each.output>out.input"


async def test_its_files_come_in_order_without_what_a_system_adds():
    inside = {"Docs/10.txt": "ten", "Docs/2.txt": "two", "Docs/in/a.txt": "a", "Docs/.DS_Store": "", "__MACOSX/._2": ""}
    turn = await send(Talk(THROUGH, it=LISTING), {"z.zip": zipped(inside), "b.txt": b"b"})
    assert (turn.answer, remarks_of(turn)) == ("2.txt=two 10.txt=ten in/a.txt=a b.txt=b ", [])


@pytest.mark.parametrize("encoding", ["cp866", "utf-8"])
def test_names_are_read_as_windows_and_macos_write_them(encoding):
    name = "Счёт на оплату за март.txt".encode(encoding)
    content = zipped({"x" * len(name): "a"}).replace(b"x" * len(name), name)
    assert bundles.Bundle(content).names == ["Счёт на оплату за март.txt"]


async def test_a_file_that_cannot_be_read_is_named_and_spoils_no_other():
    inside = {"a.txt": "fine", "bad.pdf": "%PDF-1.4 cut", "crc.txt": "spoilt text", "in.zip": zipped({"x.txt": "x"})}
    content = zipped(inside, zipfile.ZIP_STORED).replace(b"spoilt text", b"spoilt next")
    readable = node("expression", expression="files | rejectattr('unreadable') | map(attribute='name') | list")
    turn = await send(Talk(THROUGH, it=readable), {"z.zip": content})
    assert turn.value == ["a.txt"]
    assert sorted(remark.partition(":")[0] for remark in remarks_of(turn)) == ["“bad.pdf”", "“crc.txt”", "“in.zip”"]


async def test_many_files_with_one_fault_share_a_remark():
    turn = await send(Talk(THROUGH, it=LISTING), {"z.zip": zipped({f"{number}.txt": "" for number in range(25)})})
    [remark] = remarks_of(turn)
    assert remark.endswith("19.txt (+5): It was not read. The file is empty.")


def _encrypted():
    content = bytearray(zipped({"a.txt": "a"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (zipped({str(number): "" for number in range(1_001)}), "at most 1000 files"),
        (zipped({"a": bytes(2_001)}), "may unpack to at most"),
        (zipped({"a": "a"}, zipfile.ZIP_BZIP2), "rare method"),
        (zipped({}), "holds no files"),
        (zipped({"a": "a"})[:-10], "damaged"),
        (_encrypted(), "password"),
    ],
    ids=["many", "large", "method", "empty", "cut", "encrypted"],
)
async def test_one_past_the_limits_is_refused_as_it_is_attached(monkeypatch, content, words):
    monkeypatch.setattr(bundles, "UNPACKED_BYTES", 2_000)
    with pytest.raises(Failure) as refusal:
        await attach(FilesInMemory(), "z.zip", content)
    assert words in str(refusal.value)


async def test_a_later_turn_has_its_files_without_unpacking_it_again(provider, monkeypatch):
    talk = Talk(f"{CHAT} past.data>reply.history")
    provider.respond = lambda body: ["Seen"]
    await send(talk, {"z.zip": zipped({"a.txt": "alpha"})})
    monkeypatch.delattr(zips, "Bundle")
    await talk.say("And now?")
    assert '<file name="a.txt">\nalpha' in provider.requests[1]["messages"][0]["content"]


async def test_its_sheets_are_tables():
    content = zipped({"jan/t.csv": "a,b\nx,1\n", "feb/t.csv": "a,b\nx,2\n"})
    turn = await query("select sum(b) as n from (from jan_t union all from feb_t)", {"z.zip": content})
    assert turn.value == [{"n": 3}]


async def test_a_loop_gives_a_model_one_file_a_pass_and_reports_how_far_it_is(provider, monkeypatch):
    monkeypatch.setattr(progress, "REPORT_SECONDS", 0)
    monkeypatch.setattr(limits, "MODEL_CALLS_PER_RUN", 1)
    talk = Talk(EACH, each=node("for_each", items="files"), reply=node("llm_response", prompt="Read"))
    turn = await send(talk, {"z.zip": zipped({"a.txt": "alpha", "b.txt": "beta", "c.txt": "gamma"})})
    assert [answer.count("<file") for answer in turn.value] == [1, 1, 1]
    reports = [event["text"] for event in turn.of("waiting", at="each")]
    assert reports[:3] + reports[-1:] == ["For each: 0 of 3", "For each: 1 of 3", "For each: 2 of 3", ""]
    assert "Reading “z.zip”: 0 of 3" in [event["text"] for event in turn.of("waiting", at="start")]
