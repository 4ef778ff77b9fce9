"""The names that a step can read beside its own ports. Wires say what runs and when; a name only says what is read."""

import keyword
import re
from typing import NamedTuple

from graphs.engine.phrases import Phrase, _

RUN_NAMES = ("message", "vars", "files", "all_files", "state", "steps", "user", "now", "headers")
# These hold further names, of which a step is given only those that it reads.
GROUPS = ("vars", "state", "steps")


class Use(NamedTuple):
    """One place where a text reads a name, such as `steps.draft`."""

    root: str
    key: str | None = None  # None: the whole of it, or a key that is worked out as it runs
    span: tuple[int, int] = (0, 0)

    def __str__(self) -> str:
        return written(self.root, self.key)


def misspelt_header(source: str) -> Phrase | None:
    """Senders' manuals write a header's name with capitals, and under that name it would read as nothing."""
    if not (found := re.search(r"""(?<![\w.])headers\s*(?:\[|\.get\()\s*['"]([a-z0-9-]*[A-Z][\w-]*)""", source)):
        return None
    return _("The names of headers are in lower case. Write “%(name)s”.", name=found[1].lower())


def key_in(name: str, root: str) -> str:
    """The key of a name as `written` gives it."""
    return name.removeprefix(root).strip(".[']")


def written(root: str, key: str | None) -> str:
    if key is None:
        return root
    return f"{root}.{key}" if key.isidentifier() and not keyword.iskeyword(key) else f"{root}['{key}']"
