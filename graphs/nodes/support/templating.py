"""Jinja templates and expressions: checked and evaluated in isolation."""

import re
from functools import lru_cache
from typing import Literal

from graphs.engine import limits
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value
from graphs.helpers.launcher import OverLimit
from graphs.nodes.support.isolation import Rejected, isolated, isolated_now

# Where the text will stand, which decides how a value printed into it is escaped.
Context = Literal["text", "url", "form", "json"]

_CONDITION = re.compile(r"(\{%[-+]?\s*(?:el)?if)\b[^%]*%\}")


def variables(template: str) -> tuple[str, ...]:
    """The names that a template reads, in the order in which they first appear."""
    parsed = _parse(template) if "{" in template else ()
    if isinstance(parsed, tuple):
        return parsed
    raise Failure(parsed)


def printed_variables(template: str) -> tuple[str, ...]:
    """Those that can reach its text, and do not only choose a branch."""
    return variables(_CONDITION.sub(r"\1 true %}", template))


@lru_cache(maxsize=limits.NODES)
def _parse(template: str) -> tuple[str, ...] | Phrase | str:
    """The names, or what is wrong. Even this is isolated: a very long expression overflows the parser's stack."""
    try:
        names, fault = isolated_now("parse", template)
    except OverLimit as failure:  # any other failure of the helper is raised, and so is not cached
        return failure.sentence
    except Rejected:
        return _("It must be text.")
    return _("Line %(line)s has a syntax error: %(cause)s.", **fault) if fault else tuple(names)


def check_template(template: str, known: tuple[str, ...]) -> None:
    for name in variables(template):
        if name not in known:
            raise Failure(_("“%(name)s” is not known here. Use: %(known)s.", name=name, known=", ".join(known)))


def check_expression(expression: str, known: tuple[str, ...]) -> None:
    if expression.lstrip().startswith("{{"):
        raise Failure(_("Write the expression without {{ and }}."))
    check_template(f"{{{{ ({expression}) }}}}", known)


async def render(template: str, names: dict[str, Value], context: Context = "text") -> str:
    return await _evaluate("render", template, names, context) if "{" in template else template


async def render_quoting(template: str, names: dict[str, Value]) -> tuple[str, list[str]]:
    """The text, and the names whose values were printed whole."""
    return await _evaluate("render_quoting", template, names) if "{" in template else (template, [])


async def holds(expression: str, names: dict[str, Value]) -> bool:
    return await _evaluate("holds", expression, names)


async def _evaluate(job: str, *arguments: Value) -> Value:
    try:
        return await isolated(job, *arguments)
    except Rejected as error:
        cause = re.sub(r" \(in <\w+>:(\d+)\)", r" (line \1)", str(error))
        sentence = _("It could not be evaluated: %(cause)s.", cause=cause)
        if re.search(r"no method (named )?(append|extend)", cause):
            sentence = _("A list cannot be changed. Make a longer one: {% set items = items + [item] %}.")
        raise Failure(sentence) from None
