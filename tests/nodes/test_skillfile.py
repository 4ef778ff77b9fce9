import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.engine.phrases import Failure
from graphs.nodes.support import skillfile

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


@given(WORDS, WORDS, WORDS)
def test_what_is_written_reads_back(name, description, instructions):
    settings = SETTINGS | {"name": name, "description": description, "instructions": instructions}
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
