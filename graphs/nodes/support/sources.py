"""The kinds of setting that read names: a template, an expression, and Python code."""

from collections.abc import Iterable
from contextlib import suppress

from graphs.engine.names import RUN_NAMES, Use, key_in
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line, Renames
from graphs.engine.values import Value
from graphs.nodes.support import name_uses
from graphs.nodes.support.templating import as_template, variables


class Source(Line):
    """Text in some language, which reads names."""

    language = ""

    def renamed(self, stored: Value, renames: Renames) -> Value:
        with suppress(Failure):  # one that is faulty stays as it is
            if isinstance(stored, str):
                return replaced(stored, dict(_new_text(stored, use, renames) for use in self.uses(stored)))
        return stored


def _new_text(text: str, use: Use, renames: Renames) -> tuple[Use, str | None]:
    if (lookup := name_uses.looked_up(text, use)) and (new := renames.get((lookup.root, lookup.key))):
        return lookup, key_in(new, lookup.root)
    return use, renames.get((use.root, use.key))


class Template(Source):
    widget = "text"
    language = "template"

    def check_kind(self, value: Value) -> None:
        super().check_kind(value)
        variables(value)

    def uses(self, value: Value) -> Iterable[Use]:
        return name_uses.in_template(value, set(variables(value)))


class LineTemplate(Template):
    widget = "line"


class CodeTemplate(Template):
    """One that is shown as code is: what it makes is not prose."""

    widget = "code"


class Expression(Source):
    widget = "line"
    language = "expression"

    def check_kind(self, value: Value) -> None:
        super().check_kind(value)
        if value.lstrip().startswith("{{"):
            raise Failure(_("Write the expression without {{ and }}."))
        if value and not value.strip():
            raise Failure(_("It must be filled in."))
        self.uses(value)

    def uses(self, value: Value) -> Iterable[Use]:
        return name_uses.in_expression(value, set(variables(as_template(value)))) if value else ()


class LongExpression(Expression):
    widget = "code"


class Python(Source):
    widget = "code"
    language = "python"

    def uses(self, value: Value) -> Iterable[Use]:
        """Code that has a `state` of its own is not checked or rewritten. If it reads the run's too, it gets all."""
        uses = list(name_uses.in_python(value, RUN_NAMES))
        bound = name_uses.bound_in_python(value, {use.root for use in uses}) if uses else {}
        return [Use(use.root) if use.root in bound else use for use in uses if bound.get(use.root, True)]


class StateName(Line):
    """The name of a state value that is to be set."""

    def uses(self, value: Value) -> Iterable[Use]:
        return [Use("state", value)]

    def renamed(self, stored: Value, renames: Renames) -> Value:
        new = renames.get(("state", stored)) if isinstance(stored, str) else None
        return key_in(new, "state") if new else stored


def replaced(text: str, replacements: dict[Use, str | None]) -> str:
    """The uses are in the order in which they stand."""
    pieces, position = [], 0
    for use, replacement in replacements.items():
        if replacement and use.span != (0, 0):
            pieces += [text[position : use.span[0]], replacement]
            position = use.span[1]
    return "".join([*pieces, text[position:]])
