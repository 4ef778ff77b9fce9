"""Typed fields that a person fills in: their declaration, and the conversion of submitted values to their types."""

from graphs.engine.phrases import Failure, Phrase, _
from graphs.engine.settings import Choice, Flag, Json, Line, Lines, Number, Rows, json_or_text
from graphs.engine.values import Value, as_text, parse_json
from graphs.inputs.files import is_file

Field = dict[str, Value]

TYPES: dict[str, Phrase | str] = {
    "": _("Any value"),
    "text": _("Line of text"),
    "paragraph": _("Paragraph"),
    "number": _("Number"),
    "boolean": _("Yes or no"),
    "choice": _("Choice"),
    "json": "JSON",
}
ENTRY_TYPES = TYPES | {"file": _("File")}
_JSON_TYPES = {"number": "number", "boolean": "boolean"}
_TEXTS = ("text", "paragraph", "choice")
_YES_OR_NO = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_NUMBER = Number("number", _("Number"), minimum=-1e308, maximum=1e308)


class Fields(Rows):
    def clean(self, stored: Value) -> Value:
        fields = super().clean(stored)
        for field in fields:
            if field["type"] == "choice" and not field["options"]:
                raise Failure(_("“%(name)s” is a choice, so it needs options.", name=field["name"]))
            if field["type"] != "json" and field["default"] not in (None, ""):
                field["default"] = _coerced(field, field["default"])
        return fields

    def from_form(self, typed: Value) -> Value:
        """The default of a text is what was typed, though that may read as JSON, as 1.10 does."""
        rows = []
        for given in typed if isinstance(typed, list) else ():
            for row in super().from_form([given]):
                rows.append(row | {"default": as_text(given.get("default"))} if row["type"] in _TEXTS else row)
        return rows

    def to_form(self, stored: Value) -> Value:
        rows = super().to_form(stored)
        for row in rows:
            if row["type"] in _TEXTS and isinstance(text := json_or_text(row["default"]), str):
                row["default"] = text
        return rows


def fields_setting(name: str, label: Phrase, help: Phrase, types: dict[str, Phrase | str] = TYPES) -> Fields:
    columns = (
        Line("name", _("Name")),
        Line("label", _("Label")),
        Choice("type", _("Type"), "", options=types),
        Lines("options", _("Options, one on each line")),
        Json("default", _("Default")),
        Flag("required", _("Required")),
    )
    return Fields(name, label, columns=columns, short="default", help=help)


def names_of_files(fields: list[Field]) -> list[str]:
    return [field["name"] for field in fields if field["type"] == "file"]


def text_field(name: str, label: Phrase) -> Field:
    return {"name": name, "label": str(label), "type": "paragraph", "default": "", "options": [], "required": False}


def as_offered(field: Field, to_an_editor: bool = False) -> Field:
    """The field as a page shows it. A text default may be part of a prompt, so only the graph's editors see it."""
    has_default = not _is_blank(field["default"])
    is_shown = has_default and (to_an_editor or field["type"] in ("number", "boolean", "choice"))
    is_required = field["required"] and not has_default and field["type"] != "boolean"  # no is an answer too
    return field | {"default": field["default"] if is_shown else "", "required": is_required}


def as_parameter(field: Field) -> dict[str, Value]:
    """The field's JSON Schema, for a model that calls the graph as a tool."""
    described = {"type": _JSON_TYPES.get(field["type"], "string"), "description": field["label"] or field["name"]}
    if field["type"] == "json":  # providers want one type, and it may be an object or a list
        described["description"] += ", as JSON text"
    return described | ({"enum": list(map(as_text, field["options"]))} if field["type"] == "choice" else {})


def filled(fields: list[Field], given: dict[str, Value]) -> dict[str, Value]:
    """Each field's value in its type, and whatever else was given. Raises Failure, which names the field."""
    values = dict(given)
    for field in fields:
        name, value = field["name"], given.get(field["name"])
        if field["type"] and not _is_blank(value):
            values[name] = _coerced(field, value)
        elif field["type"] or name not in given:
            values[name] = False if field["type"] == "boolean" and _is_blank(field["default"]) else field["default"]
        if field["required"] and _is_blank(values[name]):
            raise Failure(_("“%(name)s” must be filled in.", name=_title(field)))
    return values


def from_page(fields: list[Field], texts: dict[str, Value]) -> dict[str, Value]:
    """Trims submitted texts, and parses those of untyped fields as JSON if they are. `filled` converts the rest."""
    typed = {field["name"] for field in fields if field["type"]}
    return {name: trimmed(text) if name in typed else json_or_text(trimmed(text)) for name, text in texts.items()}


def trimmed(text: str) -> str:
    """Strips surrounding white space. A text of several lines keeps its first line's indentation, as code needs."""
    bare = text.strip()
    return text[: len(text) - len(text.lstrip())].rpartition("\n")[2] + bare if "\n" in bare else bare


def labelled(fields: list[Field], given: dict[str, Value]) -> list[tuple[str, str]]:
    """What was filled in, as people read it: each value after its field's label, in the order of the fields."""
    declared = {field["name"]: field for field in fields}
    return [
        (declared.get(name, {}).get("label") or name, _as_displayed(declared.get(name, {}), given[name]))
        for name in declared | given
        if not _is_blank(given.get(name))
    ]


def _as_displayed(field: Field, value: Value) -> str:
    text = value["name"] if is_file(value) else trimmed(as_text(value))
    if field.get("type") == "boolean" and text.lower() in _YES_OR_NO:
        return str(_("Yes") if _YES_OR_NO[text.lower()] else _("No"))
    return text


def _coerced(field: Field, value: Value) -> Value:
    text, words = as_text(value), {"name": _title(field), "value": as_text(value)[:80]}
    match field["type"]:
        case "text" | "paragraph":
            return text
        case "number":
            number = _NUMBER.from_form(value)
            if type(number) not in (int, float):
                raise Failure(_("“%(name)s” must be a number, such as 1000 or 2.5, but is “%(value)s”.", **words))
            return number
        case "boolean":
            if text.strip().lower() not in _YES_OR_NO:
                raise Failure(_("“%(name)s” must be true or false, but is “%(value)s”.", **words))
            return _YES_OR_NO[text.strip().lower()]
        case "choice":
            options = list(map(as_text, field["options"]))
            if text not in options:
                listed = ", ".join(options)
                raise Failure(_("“%(name)s” must be one of %(options)s, but is “%(value)s”.", options=listed, **words))
            return text
        case "file" if not is_file(value):
            raise Failure(_("“%(name)s” must be a file, but is “%(value)s”.", **words))
        case "json" if isinstance(value, str):
            try:
                return parse_json(value)
            except ValueError as error:
                raise Failure(_("“%(name)s” is not valid JSON: %(cause)s.", cause=error, **words)) from None
    return value


def _is_blank(value: Value) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _title(field: Field) -> Phrase | str:
    return (
        Phrase("%(label)s (%(name)s)", **{key: field[key] for key in ("label", "name")})
        if field["label"]
        else field["name"]
    )
