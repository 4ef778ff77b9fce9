"""The kinds of setting that a node can declare. Each checks a stored value and names the widget that edits it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from graphs.engine import limits
from graphs.engine.graphfile import IDENTIFIER
from graphs.engine.names import Use
from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.values import Value, as_text, parse_json

# 0,7 and .5 and 5. and 10 000, none of which JSON allows.
_AS_PEOPLE_WRITE = re.compile(
    r"(?=.*[0-9])(?P<sign>[-+]?)(?P<whole>[0-9]*|[0-9]{1,3}(?:\s[0-9]{3})+)(?:[.,](?P<fraction>[0-9]*))?"
)
_THOUSANDS_OR_FRACTION = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")

# By a name's root and key, what to write in its place. With a third part it is a member of that value, such as the
# `city` of `steps.ask.city`, and stands for the member's new name.
Renames = Mapping[tuple[str, str | None] | tuple[str, str | None, str], str]


@dataclass(frozen=True)
class Setting:
    name: str
    label: Phrase
    default: Value = None
    help: Phrase | None = None
    required: bool = False
    verify: Callable[[Value], object] | None = None  # a further check, which raises Failure
    replaced_by: str = field(default="", kw_only=True)  # a later setting: this one is shown only where it is set
    widget: ClassVar[str]
    longest: ClassVar[int] = limits.SETTING_CHARS

    def clean(self, stored: Value) -> Value:
        """The value that the node works with. Raises Failure."""
        value = self.default if stored is None else stored
        if len(as_text(value)) > self.longest:
            raise Failure(_("It is longer than the limit of %(limit)s characters.", limit=self.longest))
        if self.required and value in (None, "", []):
            raise Failure(_("It must be filled in."))
        if value is not None:
            self.check_kind(value)
            if self.verify:
                self.verify(value)
        return value

    def check_kind(self, value: Value) -> None:
        pass

    def among(self, settings: Mapping[str, Value]) -> "Setting":
        """The kind of setting that it is, given its node's others. Code is read by its language."""
        return self

    def uses(self, value: Value) -> Iterable[Use]:
        """The names that a clean value reads."""
        return ()

    def renamed(self, stored: Value, renames: Renames) -> Value:
        """A stored value, which may be faulty, with these names replaced wherever it reads them."""
        return stored

    def from_form(self, typed: Value) -> Value:
        """What to store for what was typed. It never refuses: a faulty setting is saved, and then reported."""
        return typed

    def to_form(self, stored: Value) -> Value:
        return as_text(self.default if stored is None else stored)


@dataclass(frozen=True)
class Line(Setting):
    default: Value = ""
    placeholder: Phrase | str = ""
    widget = "line"

    def check_kind(self, value: Value) -> None:
        if not isinstance(value, str):
            raise Failure(_("It must be text."))


class Text(Line):
    widget = "text"


class Code(Line):
    widget = "code"


@dataclass(frozen=True)
class Reference(Line):
    """The name of something kept outside the graph: a connection, a graph, a knowledge base."""

    to: str = ""
    widget = "reference"


class ModelName(Line):
    """A model of the node's connection."""

    widget = "model"


@dataclass(frozen=True)
class Number(Setting):
    minimum: float = 0
    maximum: float = 1e9
    whole: bool = False
    widget = "number"

    def clean(self, stored: Value) -> Value:
        is_whole = self.whole and isinstance(stored, float) and stored.is_integer()
        return super().clean(int(stored) if is_whole else stored)

    def check_kind(self, value: Value) -> None:
        if isinstance(value, str) and _THOUSANDS_OR_FRACTION.fullmatch(value):
            raise Failure(_("“%(typed)s” can be read in two ways. Leave the comma out, or use a point.", typed=value))
        kinds = (int,) if self.whole else (int, float)
        if type(value) not in kinds or not self.minimum <= value <= self.maximum:
            bounds = {"low": f"{self.minimum:.10g}", "high": f"{self.maximum:.10g}"}
            if self.whole:
                raise Failure(_("It must be a whole number from %(low)s to %(high)s.", **bounds))
            raise Failure(_("It must be a number from %(low)s to %(high)s.", **bounds))

    def from_form(self, typed: Value) -> Value:
        text = as_text(typed).strip()
        if _THOUSANDS_OR_FRACTION.fullmatch(text) or not (written := _AS_PEOPLE_WRITE.fullmatch(text)):
            return json_or_text(text or "null")
        whole = "".join(written["whole"].split()).lstrip("0") or "0"
        fraction = f".{written['fraction']}" if written["fraction"] else ""
        return json_or_text(written["sign"].strip("+") + whole + fraction)


@dataclass(frozen=True)
class Choice(Setting):
    options: dict[str, Phrase | str] = field(default_factory=dict)
    widget = "choice"

    def check_kind(self, value: Value) -> None:
        if not isinstance(value, str) or value not in self.options:
            raise Failure(_("It must be one of: %(options)s.", options=", ".join(self.options)))


@dataclass(frozen=True)
class Flag(Setting):
    default: Value = False
    widget = "flag"

    def check_kind(self, value: Value) -> None:
        if not isinstance(value, bool):
            raise Failure(_("It must be true or false."))

    def from_form(self, typed: Value) -> Value:
        return typed is True

    def to_form(self, stored: Value) -> Value:
        return self.default if stored is None else stored is True


@dataclass(frozen=True)
class Json(Setting):
    """Any value. What does not read as JSON is taken as text."""

    widget = "code"

    def from_form(self, typed: Value) -> Value:
        return json_or_text(as_text(typed))

    def to_form(self, stored: Value) -> Value:
        value = self.default if stored is None else stored
        # Text that would read as JSON, such as "12", keeps its quotes.
        if value is None or (isinstance(value, str) and json_or_text(value) == value):
            return as_text(value)
        return json.dumps(value, indent=2, ensure_ascii=False)


@dataclass(frozen=True)
class Names(Setting):
    default: Value = field(default_factory=list)
    placeholder: str = ""
    widget = "line"

    def check_kind(self, value: Value) -> None:
        if not isinstance(value, list):
            raise Failure(_("It must be a list of names."))
        check_names(value)

    def from_form(self, typed: Value) -> Value:
        return as_text(typed).replace(",", " ").split()

    def to_form(self, stored: Value) -> Value:
        return ", ".join(map(as_text, stored)) if isinstance(stored, list) else as_text(stored)


@dataclass(frozen=True)
class Lines(Setting):
    """A list of texts, typed one on each line."""

    default: Value = field(default_factory=list)
    widget = "lines"

    def check_kind(self, value: Value) -> None:
        if not isinstance(value, list) or not all(isinstance(each, str | int | float) for each in value):
            raise Failure(_("It must be a list of texts."))

    def from_form(self, typed: Value) -> Value:
        return [line.strip() for line in as_text(typed).splitlines() if line.strip()]

    def to_form(self, stored: Value) -> Value:
        return "\n".join(map(as_text, stored)) if isinstance(stored, list) else as_text(stored)


@dataclass(frozen=True)
class Rows(Setting):
    """A list of objects with the same keys, of which the first names the row."""

    default: Value = field(default_factory=list)
    columns: tuple[Setting, ...] = ()
    named: bool = True  # if not, the first column may repeat and be anything
    short: str = ""  # the column that a file's short form fills, if it is not the second
    widget = "rows"

    def clean(self, stored: Value) -> Value:
        rows = [
            {column.name: column.clean(row.get(column.name)) for column in self.columns}
            for row in super().clean(self._as_rows(stored))
        ]
        if self.named:
            check_names([row[self.columns[0].name] for row in rows])
        return rows

    def uses(self, value: Value) -> Iterator[Use]:
        return (use for row in value for column in self.columns for use in column.uses(row[column.name]))

    def renamed(self, stored: Value, renames: Renames) -> Value:
        rows, columns = self._as_rows(stored), {column.name: column for column in self.columns}
        if not isinstance(rows, list) or not all(
            isinstance(row, dict) and row.keys() <= columns.keys() for row in rows
        ):
            return stored
        changed = [{name: columns[name].renamed(cell, renames) for name, cell in row.items()} for row in rows]
        return stored if changed == rows else changed

    def check_kind(self, value: Value) -> None:
        keys = [column.name for column in self.columns]
        if not isinstance(value, list) or not all(isinstance(row, dict) and row.keys() <= set(keys) for row in value):
            raise Failure(_("It must be a list of objects with the keys %(keys)s.", keys=", ".join(keys)))

    def from_form(self, typed: Value) -> Value:
        rows = [row for row in typed if isinstance(row, dict)] if isinstance(typed, list) else []
        return [
            {column.name: column.from_form(row.get(column.name, "")) for column in self.columns}
            for row in rows
            if any(row.get(column.name) for column in self.columns if not isinstance(column, Choice | Flag))
        ]

    def to_form(self, stored: Value) -> Value:
        stored = self._as_rows(stored)
        rows = stored if isinstance(stored, list) else self.default
        return [
            {column.name: column.to_form(row.get(column.name)) for column in self.columns}
            for row in rows
            if isinstance(row, dict)
        ]

    def _as_rows(self, stored: Value) -> Value:
        """Files may use the short form, {name: value}."""
        if isinstance(stored, dict):
            first, second = self.columns[0].name, self.short or self.columns[1].name
            return [{first: name, second: value} for name, value in stored.items()]
        return stored


@dataclass(frozen=True)
class Files(Setting):
    """Texts by their paths. They are uploaded, not typed. Null stands for a file that was not text."""

    default: Value = field(default_factory=dict)
    widget = "files"
    longest = limits.FILES_CHARS

    def check_kind(self, value: Value) -> None:
        if not isinstance(value, dict) or not all(isinstance(text, str | None) for text in value.values()):
            raise Failure(_("It must be an object of paths and texts."))

    def to_form(self, stored: Value) -> Value:
        return stored if isinstance(stored, dict) else {}


def is_name(name: Value) -> bool:
    return isinstance(name, str) and len(name) <= 64 and bool(IDENTIFIER.fullmatch(name))


def check_names(names: list[Value]) -> None:
    seen = set()
    for name in names:
        if not is_name(name):
            raise Failure(
                _("“%(name)s” is not a name: use up to 64 letters, digits, “_” or “-”.", name=as_text(name)[:80])
            )
        if name in seen:
            raise Failure(_("The name “%(name)s” is used twice.", name=name))
        seen.add(name)


def json_or_text(typed: str) -> Value:
    try:
        return parse_json(typed)
    except ValueError:
        return typed
