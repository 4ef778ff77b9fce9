"""Most prompts only print names, as in `{{ vars.lang }}`. Those need no trip to a helper process."""

import re
from functools import lru_cache

from graphs.engine import limits
from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value, as_text

_PRINTED = re.compile(r"\{\{ *([A-Za-z]\w*(?:\.[A-Za-z]\w*){0,9}) *\}\}", re.ASCII)
_JINJA = re.compile(r"\{[{%#]|\{\Z")
# Jinja's keywords, constants and built-in names.
_RESERVED = {
    "true",
    "false",
    "none",
    "True",
    "False",
    "None",
    "not",
    "range",
    "dict",
    "namespace",
    "debug",
    "self",
    "loop",
}
_RESERVED |= {"and", "or", "if", "else", "in", "is", "joiner", "cycler", "lipsum", "super", "caller"}

Path = tuple[str, ...]


@lru_cache(maxsize=limits.NODES)
def split(template: str) -> tuple[list[str], list[Path]] | None:
    """The texts, and the names between them. None if the template does anything more."""
    pieces = _PRINTED.split(template)
    texts, paths = pieces[::2], [tuple(name.split(".")) for name in pieces[1::2]]
    if any(map(_JINJA.search, texts)) or any(path[0] in _RESERVED for path in paths):
        return None
    return texts, paths


def fill(texts: list[str], paths: list[Path], names: dict[str, Value]) -> str:
    pieces, size = [texts[0]], sum(map(len, texts))
    for path, text in zip(paths, texts[1:], strict=True):
        pieces += [as_text(_value_at(path, names)), text]
        size += len(pieces[-2])
        if size > limits.VALUE_CHARS:
            raise Failure(_("Its value is longer than the limit of %(limit)s characters.", limit=limits.VALUE_CHARS))
    return "".join(pieces)


def _value_at(path: Path, value: Value) -> Value:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**63
    return int(value) if is_whole else value  # as the template engine prints it
