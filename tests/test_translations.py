import os
import re
import shutil
import subprocess
from pathlib import Path

from babel.messages.pofile import read_po

from tests.support.server import PROVOD, unavailable

ROOT = Path(__file__).parents[1]
RUSSIAN = "locale/ru/LC_MESSAGES/django.po"


def messages(root):
    with (root / RUSSIAN).open("rb") as file:
        return {(message.context, message.id): message for message in read_po(file) if message.id}


def test_every_message_is_in_russian_with_the_same_fields():
    for (_context, text), message in messages(ROOT).items():
        assert message.string and not message.fuzzy, text
        assert set(re.findall(r"%\(\w+\)s", text)) == set(re.findall(r"%\(\w+\)s", message.string)), text


def test_the_catalogue_is_current(tmp_path):
    if not shutil.which("xgettext"):
        unavailable("No xgettext. Install gettext.")
    for folder in ("provod", "graphs", "chat", "templates", "locale"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    # From a copy, with settings that name no other folder of translations.
    command = [PROVOD[0], "-m", "django", "makemessages", "--all", "--no-obsolete"]
    subprocess.run(command, cwd=tmp_path, env={"PATH": os.environ["PATH"]}, check=True, capture_output=True)
    assert messages(tmp_path).keys() == messages(ROOT).keys(), "run: make messages"


def test_the_editor_its_wires_and_its_problems_speak_the_readers_language(signed_in, stored):
    url = stored("start.output>reply.input reply.output>out.input").get_absolute_url()
    russian, english = (signed_in.get(url, headers={"Accept-Language": language}).text for language in ("ru", "en"))
    for text in ("Исполнение + данные + стрим", "Реранкер", "ждёт на порту «llm»: настройки модели", "Ответ LLM"):
        assert text in russian and text not in english
