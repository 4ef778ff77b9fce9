"""A file that cannot be read, in whole or in part, does not hold up its message."""

import pytest

from graphs.inputs import attaching
from tests.documents.pages import drawn, photographed
from tests.knowledge.files import pdf
from tests.support.graphs import node
from tests.support.running import Talk


async def say(talk, **contents):
    attached = [
        await attaching.attach(talk.world.files, name.replace("_", "."), each) for name, each in contents.items()
    ]
    return await talk.say("Look", files=attached)


def remarks_in(turn):
    return list(dict.fromkeys(note["text"] for note in turn.of("note", in_chat=True)))


async def test_the_other_files_are_answered_and_a_remark_names_the_cause(provider):
    turn = await say(Talk(), locked_pdf=pdf("Secret", password="word"), notes_txt=b"Buy tea")
    [asked] = provider.requests[0]["messages"]
    assert "Buy tea" in asked["content"] and "(This file cannot be read.)" in asked["content"]
    assert remarks_in(turn) == [
        "“locked.pdf”: It was not read. The file is protected by a password. Upload a copy without one."
    ]


@pytest.mark.parametrize("prompt", ["{{ input }}", "{{ files[0].text }}", "{{ files[0].text[:3] }}"])
async def test_a_page_that_was_not_read_goes_as_a_picture_unless_the_model_gets_only_an_excerpt(
    provider, monkeypatch, tmp_path, prompt
):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    monkeypatch.setenv("PROVOD_OCR_LANGUAGES", "lat")
    content = drawn(lambda page: page.write(text="Cover"), lambda page: page.image(photographed(pdf("Sum")), 0, 0, 595))
    turn = await say(Talk(reply=node("llm_response", prompt=prompt)), scan_pdf=content)
    asked, gets_all = str(provider.requests[0]["messages"]), "[:3]" not in prompt
    assert (asked.count("data:image/jpeg;base64,"), asked.count("Cover")) == (gets_all, gets_all)
    assert "were not read: 2." in remarks_in(turn)[0]


@pytest.mark.parametrize(("rows", "is_read"), [(110, True), (140, False)])
async def test_a_table_counts_towards_the_limit_as_it_was_saved(monkeypatch, rows, is_read):
    monkeypatch.setattr(attaching, "TEXT_CHARS", 1_000)
    whole = await attaching.read_attachment("stock.csv", b"a,b,c,d\n" + b"1,2,3,4\n" * rows)
    assert (whole.text.count("| 1 | 2 | 3 | 4 |"), whole.is_outline) == (rows * is_read, not is_read)
