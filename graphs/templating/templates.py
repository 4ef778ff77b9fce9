"""Jinja templates and expressions: checked and evaluated in isolation."""

import re
from functools import lru_cache
from typing import Literal

from graphs.engine import limits
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value
from graphs.helpers.launcher import OverLimit
from graphs.templating import plain_templates
from graphs.templating.isolation import Rejected, isolated, isolated_now

# Where the text will stand, which decides how a value printed into it is escaped.
Context = Literal["text", "url", "form", "json"]

_CONDITION = re.compile(r"(\{%[-+]?\s*(?:el)?if)\b[^%]*%\}")


def variables(template: str) -> tuple[str, ...]:
    """The names that a template reads, in the order in which they first appear."""
    if plain := plain_templates.split(template):
        return tuple(dict.fromkeys(path[0] for path in plain[1]))
    parsed = _parse(template)
    if isinstance(parsed, tuple):
        return parsed
    raise Failure(parsed)


def printed_variables(template: str) -> tuple[str, ...]:
    """The names that the template reads outside the conditions of `if` and `elif` tags."""
    return variables(_CONDITION.sub(r"\1 true %}", template))


@lru_cache(maxsize=limits.NODES)
def _parse(template: str) -> tuple[str, ...] | Phrase | str:
    """The names read, or an error. Parsing is isolated too: a very long expression overflows the parser's stack."""
    try:
        names, fault = isolated_now("parse", template)
    except OverLimit as failure:  # any other failure of the helper is raised, and so is not cached
        return failure.sentence
    except Rejected:
        return _("It must be text.")
    return _("Line %(line)s has a syntax error: %(cause)s.", **fault) if fault else tuple(names)


def as_template(expression: str) -> str:
    return f"{{{{ ({expression}) }}}}"


async def render(template: str, names: dict[str, Value], context: Context = "text") -> str:
    plain = plain_templates.split(template)
    if plain and (context == "text" or not plain[1]):
        return plain_templates.fill(*plain, names)
    return await _evaluate("render", template, _names_used_in(template, names), context)


async def render_quoting(template: str, names: dict[str, Value]) -> tuple[str, list[str]]:
    """Returns the text, and the names whose values were printed whole. A step's output is named `steps.ID`."""
    if plain := plain_templates.split(template):
        return plain_templates.fill(*plain, names), [".".join(path) for path in plain[1]]
    return await _evaluate("render_quoting", template, _names_used_in(template, names))


async def render_apart(template: str, names: dict[str, Value], mark: str) -> tuple[str, list[Value]]:
    """For a query. In place of each value that it prints, the text has that value's number between two marks."""
    if (plain := plain_templates.split(template)) and not plain[1]:
        return template, []
    return await _evaluate("render_apart", template, _names_used_in(template, names), mark)


async def holds(expression: str, names: dict[str, Value]) -> bool:
    return await _evaluate("holds", expression, _names_used_in(expression, names))


async def value_of(expression: str, names: dict[str, Value]) -> Value:
    if expression in names:
        return names[expression]
    return await _evaluate("value_of", expression, _names_used_in(expression, names))


def _names_used_in(source: str, names: dict[str, Value]) -> dict[str, Value]:
    """Drops the names that the source does not mention, so that a long history is not sent to the helper."""
    return {name: value for name, value in names.items() if name in source}


async def _evaluate(job: str, *arguments: Value) -> Value:
    try:
        return await isolated(job, *arguments)
    except Rejected as error:
        cause = re.sub(r" \(in <\w+>:(\d+)\)", r" (line \1)", str(error))
        sentence = _("It could not be evaluated: %(cause)s.", cause=cause)
        if re.search(r"no method (named )?(append|extend)", cause):
            sentence = _("A list cannot be changed. Make a longer one: {% set items = items + [item] %}.")
        raise Failure(sentence) from None
