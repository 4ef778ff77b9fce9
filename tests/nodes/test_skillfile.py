import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.agents import skill_archive, skillfile
from graphs.engine.phrases import Failure
from tests.support.graphs import node
from tests.support.provider import tool_call
from tests.support.running import run

CLEAN = "---\nname: no\ndescription: >\n  Возврат\n  товара\nlicense: MIT\n---\n\n# Шаги\n\n---\nСпроси номер.\n"
SETTINGS = {
    "name": "no",
    "description": "Возврат товара",
    "instructions": "# Шаги\n\n---\nСпроси номер.",
    "metadata": {"license": "MIT"},
}
WORDS = st.text("a я:#-'\"\n{}&*", min_size=1).map(str.strip).filter(bool)


@pytest.mark.parametrize(
    "saved", [CLEAN, "\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), f"\n\n{CLEAN}\n\n", CLEAN.replace(": ", ":\xa0")]
)
def test_files_as_people_save_them(saved):
    assert skillfile.read(saved.encode()) == SETTINGS


@given(WORDS, WORDS)
def test_what_is_written_reads_back(description, instructions):
    settings = SETTINGS | {"description": description, "instructions": instructions}
    assert skillfile.read(skillfile.write(settings).encode()) == settings


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (CLEAN.encode("cp1251"), "Save it as UTF-8"),
        (b"---\nname: \x1b[1ma\ndescription: b\n---\n", "control character"),
        (b"# Only text", "between two lines"),
        (b"---\nname: a\n---\n", "no “description”"),
        (b"---\nname: a\ndescription: b: c\n---\n", "line 3"),
        (b"---\nname: &a a\ndescription: *a\n---\n", "aliases"),
        (b'---\nname: "\\UFFFFFFFF"\ndescription: b\n---\n', "not valid YAML"),
        (b'---\nname: "\\ud800"\ndescription: b\n---\n', "not valid YAML"),
    ],
)
def test_a_refusal_names_its_cause(content, cause):
    with pytest.raises(Failure, match=cause):
        skillfile.read(content)


def test_the_front_matter_keeps_its_types():
    front = "name: 2024\ndescription: b\nhidden: true\nsteps: 3\nversion: '1.0'\nbuild: 1.10\nmeta:\n  fast: 'true'\n"
    settings = skillfile.read(f"---\n{front}---\n".encode())
    expected = {"hidden": True, "steps": 3, "version": "1.0", "build": "1.10", "meta": {"fast": "true"}}
    assert (settings["name"], settings["metadata"]) == ("2024", expected)
    assert "hidden: true\n" in skillfile.write(settings)


@pytest.mark.parametrize(
    ("name", "written"), [("House_style  2", "house-style-2"), ("__", "skill"), ("a" * 70, "a" * 64)]
)
def test_a_name_is_written_as_the_format_allows(name, written):
    assert skillfile.read(skillfile.write(SETTINGS | {"name": name}).encode())["name"] == written


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return packed.getvalue()


RULES = "Товар можно вернуть в течение двух недель, если он не был в употреблении."
LOGO = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"
WITH_FILES = SETTINGS | {"files": {"logo.png": None, "refs/правила.md": RULES}}


@pytest.mark.parametrize(
    ("folder", "separator", "encoding", "litter"),
    [
        ("", "/", "utf-8", {}),
        ("returns/", "/", "utf-8-sig", {"__MACOSX/returns/._SKILL.md": b"\0", "returns/.DS_Store": b"\0"}),
        ("returns\\", "\\", "cp1251", {"returns\\refs\\": b""}),
        ("repo-main/skills/returns/", "/", "utf-16", {"repo-main/README.md": b"Not of the skill"}),
    ],
    ids=["bare", "macOS", "Windows", "a whole repository"],
)
def test_zips_as_people_pack_them(folder, separator, encoding, litter):
    files = {"SKILL.md": CLEAN, f"refs{separator}правила.md": RULES.encode(encoding), "logo.png": LOGO}
    assert skill_archive.read(zipped({folder + path: each for path, each in files.items()} | litter)) == WITH_FILES


def test_a_zip_that_is_written_reads_back_and_stays_in_its_folder():
    settings = SETTINGS | {"files": {"../../a.md": "A", "empty.txt": ""}}
    assert skill_archive.read(skill_archive.write(settings))["files"] == {"a.md": "A", "empty.txt": ""}


@pytest.mark.parametrize(
    ("pack", "cause"),
    [
        (lambda: zipped({"a.md": "A"}), "holds no SKILL.md"),
        (lambda: zipped({"a/SKILL.md": CLEAN, "b/SKILL.md": CLEAN}), "several skills: a, b"),
        (lambda: zipped({"SKILL.md": CLEAN})[:-10], "damaged"),
        (lambda: zipped({"SKILL.md": CLEAN}, zipfile.ZIP_BZIP2), "cannot be read"),
        (lambda: zipped({"SKILL.md": CLEAN, "big": bytes(51_000_000)}), "50 MB"),
        (lambda: zipped({"SKILL.md": CLEAN, "long.md": "a" * 3_000_001}), "3000000 characters"),
    ],
)
def test_a_zip_that_is_refused_names_its_cause(pack, cause):
    with pytest.raises(Failure, match=cause):
        skill_archive.read(pack())


async def test_an_agent_reads_the_files_of_a_skill_that_it_has_opened(provider, monkeypatch):
    monkeypatch.setattr("graphs.nodes.skill.PAGE_CHARS", 50)
    path = "refs/правила.md"
    provider.script(tool_call("no", {}))
    for arguments in ({"path": f"./{path}"}, {"path": path, "offset": 50}, {"path": "logo.png"}):
        provider.script(tool_call("read_no_file", arguments))
    wires = "start.output>agent.input model.llm>agent.llm how.extension>agent.extensions"
    opened, first, rest, logo = (
        each["result"] for each in (await run(wires, how=node("skill", **WITH_FILES))).of("tool_returned")
    )
    assert (opened.endswith(f"\n- {path}"), len(provider.requests[0]["tools"])) == (True, 1)
    assert (first, rest) == (f"{RULES[:50]}\n[The file goes on at offset 50.]", RULES[50:])
    assert logo.startswith("Error: The skill has no file logo.png")
