"""What to write in a template, an expression or code, at a place that reads a name which has changed."""

import keyword
import re

from graphs.engine.names import Use, key_in, written
from graphs.engine.settings import Renames
from graphs.templating.name_uses import looked_up

_MEMBER = re.compile(
    r"""\s*\.\s*(?P<attribute>\w++)(?!\s*\() | \s*(?:\[|\.\s*get\s*\()\s*['"](?P<key>[\w-]+)['"]\s*[\],)]""", re.VERBOSE
)
_BINDING = re.compile(r"\{%[-+]?\s*(?:for\b(.*?)\bin\b|(?:set|with)\b([^=%]*)|macro\b([^%]*))")
_JINJA_CONSTANTS = ("true", "false", "none")


def new_text(text: str, use: Use, renames: Renames) -> tuple[Use, str | None]:
    """The place to write over, which is the use or a key just after it, and what to write. None: it stays."""
    if (lookup := looked_up(text, use)) and (new := renames.get((lookup.root, lookup.key))):
        return lookup, key_in(new, lookup.root)
    if new := renames.get((use.root, use.key)):
        return use, new if use.key or _is_readable(new.partition(".")[0].partition("[")[0]) else None
    key, member = use.key, _MEMBER.match(text, use.span[1])
    while member:
        name = member["attribute"] or member["key"]
        if new := renames.get((use.root, key, name)):
            if member["key"]:
                return use._replace(span=member.span("key")), new
            return use._replace(span=member.span()), written("", new)
        key, member = name, None if key else _MEMBER.match(text, member.end())
    return use, None


def own_names_in(renames: Renames) -> dict[str, str]:
    """The renames of a plain name to another, as of a tool's parameter."""
    return {name[0]: new for name, new in renames.items() if name[1:] == (None,) and _is_readable(new)}


def is_bound_in_template(template: str, renamed: dict[str, str]) -> bool:
    """Whether a tag of the template gives a value to one of the old names, or of the new ones."""
    bound = re.findall(r"\w+", " ".join(part for tag in _BINDING.findall(template) for part in tag))
    return not {*renamed, *renamed.values()}.isdisjoint(bound)


def _is_readable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name) and name not in _JINJA_CONSTANTS
