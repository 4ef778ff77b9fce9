"""The names that a step can read beside its own ports. Wires say what runs and when; a name only says what is read."""

import keyword
from typing import NamedTuple

RUN_NAMES = ("message", "vars", "files", "all_files", "state", "steps", "user", "now")
# These hold further names, of which a step is given only those that it reads.
GROUPS = ("vars", "state", "steps")


class Use(NamedTuple):
    """One place where a text reads a name, such as `steps.draft`."""

    root: str
    key: str | None = None  # None: the whole of it, or a key that is worked out as it runs
    span: tuple[int, int] = (0, 0)

    def __str__(self) -> str:
        return written(self.root, self.key)


def key_in(name: str, root: str) -> str:
    """The key of a name as `written` gives it."""
    return name.removeprefix(root).strip(".[']")


def written(root: str, key: str | None) -> str:
    if key is None:
        return root
    return f"{root}.{key}" if key.isidentifier() and not keyword.iskeyword(key) else f"{root}['{key}']"
