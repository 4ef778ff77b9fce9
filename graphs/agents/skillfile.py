"""Reads and writes SKILL.md: YAML front matter with a name and a description, then the instructions."""

import json
import re

import yaml

from graphs.engine.declaration import Settings
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text

_LAYOUT = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
FRONT_MATTER_CHARS = 20_000
FILE_BYTES = 1_000_000
# Text that is copied from a web page has a no-break space after a key, where YAML wants a plain one.
_PASTED_SPACE = re.compile(r"^([\w-]+:)\xa0", re.MULTILINE)
NAME_CHARS = 64


class _Loader(yaml.BaseLoader):
    """A bare value is text, unless JSON would write it just so. `true` and `3` are typed; `no` and `1.10` are not."""

    def construct_scalar(self, node: yaml.ScalarNode) -> Value:
        value = json_or_text(node.value) if node.style is None else node.value
        return value if json.dumps(value) == node.value else node.value


def read(content: bytes) -> dict[str, Value]:
    """A skill node's settings. Other keys of the front matter are kept under `metadata`."""
    if len(content) > FILE_BYTES:
        raise Failure(_("The file is larger than the limit of %(limit)s MB.", limit=FILE_BYTES // 10**6))
    try:
        text = "\n".join(re.split(r"\r\n?", content.decode("utf-8-sig")))
    except UnicodeError:
        raise Failure(_("The file is not UTF-8 text. Save it as UTF-8.")) from None
    if not text.strip():
        raise Failure(_("The file is empty."))
    if not (found := _LAYOUT.match(text)) or len(found[1]) > FRONT_MATTER_CHARS:
        raise Failure(_("A SKILL.md starts with its name and description between two lines of “---”."))
    source = _PASTED_SPACE.sub(r"\1 ", found[1])
    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(source)):
            raise Failure(_("The front matter must not use YAML aliases."))
        front = json.loads(json.dumps(yaml.load(source, _Loader), ensure_ascii=False).encode())
    except yaml.reader.ReaderError:
        raise Failure(_("The front matter holds an invisible control character. Take it out.")) from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:  # the last two: a wrong \u escape
        line = getattr(getattr(error, "problem_mark", None), "line", 0) + text.count("\n", 0, found.start(1)) + 1
        raise Failure(
            _("The front matter is not valid YAML at line %(line)s. Quote a value that holds “: ”.", line=line)
        ) from None
    for key in ("name", "description"):
        if not (
            isinstance(front, dict) and not isinstance(front.get(key), list | dict) and as_text(front.get(key)).strip()
        ):
            raise Failure(_("The front matter has no “%(key)s”.", key=key))
    named = {key: as_text(front.pop(key)).strip() for key in ("name", "description")}
    return named | {"instructions": found[2].strip(), "metadata": front or None}


def write(settings: Settings) -> str:
    metadata = settings["metadata"] if isinstance(settings["metadata"], dict) else {}
    named = {"name": portable_name(settings), "description": settings["description"] or settings["name"]}
    front = yaml.safe_dump(named | metadata | named, allow_unicode=True, sort_keys=False, width=10_000)
    return f"---\n{front}---\n\n{settings['instructions']}\n"


def portable_name(settings: Settings) -> str:
    """The skill's name as SKILL.md allows it: lower-case letters and digits, with single hyphens between them."""
    return "-".join(re.findall(r"[^\W_]+", settings["name"].lower()))[:NAME_CHARS].rstrip("-") or "skill"
