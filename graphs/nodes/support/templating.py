"""Jinja templates and expressions: checked here, evaluated in isolation."""

import re
from functools import lru_cache
from typing import Literal

import minijinja

from graphs.engine.phrases import Failure, _
from graphs.engine.values import Value
from graphs.nodes.support.isolation import Rejected, isolated

# Where the text will stand, which decides how a value printed into it is escaped.
Context = Literal["text", "url", "form", "json"]

_PARSER = minijinja.Environment()


@lru_cache(maxsize=4096)
def variables(template: str) -> tuple[str, ...]:
    """The names that a template reads, in the order in which they first appear."""
    try:
        # Compiling works out constants such as "x" * 99999999. Without the stars, the names are the same.
        names = _PARSER.undeclared_variables_in_str(re.sub(r"\*+", "-", template)) - _PARSER.globals.keys()
    except minijinja.TemplateError as error:
        sentence = _("Line %(line)s has a syntax error: %(cause)s.", line=error.line, cause=error.detail)
        raise Failure(sentence) from None
    except UnicodeError:
        raise Failure(_("It must be text.")) from None
    return tuple(word for word in dict.fromkeys(re.findall(r"\w+", template)) if word in names)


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


async def holds(expression: str, names: dict[str, Value]) -> bool:
    return await _evaluate("holds", expression, names)


async def _evaluate(job: str, *arguments: Value) -> Value:
    try:
        return await isolated(job, *arguments)
    except Rejected as error:
        cause = re.sub(r" \(in <\w+>:(\d+)\)", r" (line \1)", str(error))
        raise Failure(_("It could not be evaluated: %(cause)s.", cause=cause)) from None
