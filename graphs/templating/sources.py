"""The kinds of setting that read names: a template, an expression, and code."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from graphs.engine.names import RUN_NAMES, Use, key_in
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Line, Renames, Setting
from graphs.engine.values import Value
from graphs.templating import name_uses
from graphs.templating.name_uses import outside_filters
from graphs.templating.renaming import is_bound_in_template, replacement_for, top_level_renames
from graphs.templating.templates import as_template, variables


class Source(Line):
    """A setting that holds source text in `language`, whose names are checked and can be renamed."""

    language = ""

    def renamed(self, stored: Value, renames: Renames) -> Value:
        if not isinstance(stored, str):
            return stored
        places = self.places(stored, {name[0] for name in renames})
        return replaced(stored, dict(replacement_for(stored, use, renames) for use in places))

    def places(self, text: str, roots: set[str]) -> Iterable[Use]:
        """Where a text, which may be faulty, reads one of these names."""
        return ()


class Template(Source):
    widget = "text"
    language = "template"

    def check_kind(self, value: Value) -> None:
        super().check_kind(value)
        variables(value)

    def uses(self, value: Value) -> Iterable[Use]:
        return name_uses.in_template(value, set(variables(value)))

    def places(self, text: str, roots: set[str]) -> Iterable[Use]:
        return outside_filters(text, name_uses.in_template(text, _free_in(text, roots)))

    def renamed(self, stored: Value, renames: Renames) -> Value:
        """If the template binds an old or a new name itself, a leading `set` defines the old names instead."""
        own = top_level_renames(renames)
        if isinstance(stored, str) and is_bound_in_template(stored, own) and any(name_uses.in_template(stored, own)):
            return f"{{% set {', '.join(own)} = {', '.join(own.values())} %}}{stored}"
        return super().renamed(stored, renames)


def _free_in(template: str, roots: set[str]) -> set[str]:
    """The roots that the template reads without binding them. All of them, if the template does not parse."""
    with suppress(Failure):
        return roots & set(variables(template))
    return roots


class LineTemplate(Template):
    widget = "line"


class CodeTemplate(Template):
    """A template that is edited as code, because its output is not prose."""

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

    def places(self, text: str, roots: set[str]) -> Iterable[Use]:
        return outside_filters(text, name_uses.in_expression(text, _free_in(as_template(text), roots)))


class LongExpression(Expression):
    widget = "code"


class Program(Source):
    """Code in the language that its node's setting `language` names."""

    widget = "code"
    language = "code"

    def among(self, settings: Mapping[str, Value]) -> Setting:
        return (JavaScript if settings.get("language") == "javascript" else Python)(self.name, self.label)


class JavaScript(Program):
    """A name that the code declares may be the run's in another scope, so it is given whole, and never renamed."""

    def uses(self, value: Value) -> Iterable[Use]:
        bound = name_uses.bound_in_javascript(value, RUN_NAMES)
        return [Use(use.root) if use.root in bound else use for use in name_uses.in_javascript(value, RUN_NAMES)]

    def places(self, text: str, roots: set[str]) -> Iterable[Use]:
        return name_uses.in_javascript(text, roots - name_uses.bound_in_javascript(text, roots))

    def renamed(self, stored: Value, renames: Renames) -> Value:
        """`{ city }` and `{ city: 1 }` are keys too, so a parameter's new name is given to the old one instead."""
        own = top_level_renames(renames)
        read = {use.root for use in name_uses.in_javascript(stored, own)} if isinstance(stored, str) else ()
        others = {name: new for name, new in renames.items() if name[1:] != (None,) or name[0] in RUN_NAMES}
        aliases = "".join(f"globalThis.{old} = globalThis.{own[old]};\n" for old in own if old in read)
        return aliases + super().renamed(stored, others) if isinstance(stored, str) else stored


class Python(Program):
    def uses(self, value: Value) -> Iterable[Use]:
        """A name that the code binds itself is skipped. If the code also reads the run's, it uses the whole group."""
        uses = list(name_uses.in_python(value, RUN_NAMES))
        bound = name_uses.bound_in_python(value, {use.root for use in uses}) if uses else {}
        return [Use(use.root) if use.root in bound else use for use in uses if bound.get(use.root, True)]

    def places(self, text: str, roots: set[str]) -> Iterable[Use]:
        uses = list(name_uses.in_python(text, roots))
        bound = name_uses.bound_in_python(text, roots) if uses else {}
        return [use for use in uses if use.root not in bound]

    def renamed(self, stored: Value, renames: Renames) -> Value:
        """If the code binds an old or a new name itself, a leading assignment defines the old names instead."""
        own = top_level_renames(renames)
        if own and isinstance(stored, str):
            bound = name_uses.bound_in_python(stored, [*own, *own.values()])
            if bound and any(bound.get(use.root, True) for use in name_uses.in_python(stored, own)):
                return f"{', '.join(own)} = {', '.join(own.values())}\n{stored}"
        return super().renamed(stored, renames)


class StateName(Line):
    """The name of a state value that is to be set."""

    def uses(self, value: Value) -> Iterable[Use]:
        return [Use("state", value)]

    def renamed(self, stored: Value, renames: Renames) -> Value:
        new = renames.get(("state", stored)) if isinstance(stored, str) else None
        return key_in(new, "state") if new else stored


def replaced(text: str, replacements: dict[Use, str | None]) -> str:
    """Writes each replacement over the span of its use. The uses must be in the order of the text."""
    pieces, position = [], 0
    for use, replacement in replacements.items():
        if replacement and use.span != (0, 0):
            pieces += [text[position : use.span[0]], replacement]
            position = use.span[1]
    return "".join([*pieces, text[position:]])
