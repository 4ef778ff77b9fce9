"""What to write in a template, an expression or code, at a place that reads a name which has changed."""

import keyword
import re

from graphs.engine.names import Use, key_in, written
from graphs.engine.settings import Renames
from graphs.templating.name_uses import key_of_get_call

_MEMBER = re.compile(
    r"""\s*\.\s*(?P<attribute>\w++)(?!\s*\() | \s*(?:\[|\.\s*get\s*\()\s*['"](?P<key>[\w-]+)['"]\s*[\],)]""", re.VERBOSE
)
_BINDING = re.compile(r"\{%[-+]?\s*(?:for\b(.*?)\bin\b|(?:set|with)\b([^=%]*)|macro\b([^%]*))")
_JINJA_CONSTANTS = ("true", "false", "none")


def replacement_for(text: str, use: Use, renames: Renames) -> tuple[Use, str | None]:
    """Returns the span to replace (the use, or a key just after it) and its new text, or None for no change."""
    if (lookup := key_of_get_call(text, use)) and (new := renames.get((lookup.root, lookup.key))):
        return lookup, key_in(new, lookup.root)
    if new := renames.get((use.root, use.key)):
        return use, new if use.key or _is_valid_name(new.partition(".")[0].partition("[")[0]) else None
    key, member = use.key, _MEMBER.match(text, use.span[1])
    while member:
        name = member["attribute"] or member["key"]
        if new := renames.get((use.root, key, name)):
            if member["key"]:
                return use._replace(span=member.span("key")), new
            return use._replace(span=member.span()), written("", new)
        key, member = name, None if key else _MEMBER.match(text, member.end())
    return use, None


def top_level_renames(renames: Renames) -> dict[str, str]:
    """Maps old names to new ones, for the renames that involve no key, such as that of a tool's parameter."""
    return {name[0]: new for name, new in renames.items() if name[1:] == (None,) and _is_valid_name(new)}


def is_bound_in_template(template: str, renamed: dict[str, str]) -> bool:
    """Whether a tag of the template gives a value to one of the old names, or of the new ones."""
    bound = re.findall(r"\w+", " ".join(part for tag in _BINDING.findall(template) for part in tag))
    return not {*renamed, *renamed.values()}.isdisjoint(bound)


def _is_valid_name(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name) and name not in _JINJA_CONSTANTS
