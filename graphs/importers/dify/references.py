"""What a selector of Dify's reads here, and how Dify prints it."""

import re
from dataclasses import dataclass, field, replace

from graphs.engine.graph import End
from graphs.engine.values import Value
from graphs.importers.data import Data
from graphs.importers.writing import literal, member, printed

Selector = list[str]

CONTEXT = ["context"]
_IN_TEXT = re.compile(r"\{\{#(context|[\w-]{1,50}(?:\.[^\W\d]\w{0,60}){1,10})#\}\}")


def pieces_of(text: str) -> list[str | Selector]:
    return [piece.split(".") if place % 2 else piece for place, piece in enumerate(_IN_TEXT.split(text)) if piece]


@dataclass(frozen=True)
class Ref:
    group: str  # "steps", "vars" or "state", or else empty
    name: str  # within the group. With none, an expression that Jinja and code read alike
    kind: str = "any"  # one of Dify's types
    path: tuple[str | int, ...] = ()
    wire: End | None = None  # an output that gives just this
    schema: dict[str, Value] = field(default_factory=dict)
    is_json_text: bool = False  # Dify has the text of what is a value here
    may_be_skipped: bool = False
    is_optional: bool = False

    @classmethod
    def of_step(cls, key: str, kind: str) -> "Ref":
        return cls("steps", key, kind, wire=End(key, "output"))

    @property
    def root(self) -> str:
        return member(self.group, self.name) if self.group else self.name

    @property
    def may_be_null(self) -> bool:
        return self.may_be_skipped or self.is_optional

    @property
    def value(self) -> str:
        expression = self.root
        for key in self.path:
            expression = member(expression, key)
        return expression

    @property
    def jinja(self) -> str:
        return f"({self.value} | string)" if self.is_json_text else self.value

    @property
    def python(self) -> str:
        code = f"{self.group}[{self.name!r}]" if self.group else "None" if self.name == "none" else self.name
        for place, key in enumerate(self.path):
            if isinstance(key, int):
                code = f"({code} or [None])[{key}]"
            else:
                code = f"({code} or {{}}).get({key!r})" if place or self.may_be_skipped else f"{code}.get({key!r})"
        return f"as_text({code})" if self.is_json_text else code

    @property
    def javascript(self) -> str:
        code = f"{self.group}[{literal(self.name)}]" if self.group else "null" if self.name == "none" else self.name
        code += "".join(f"?.at({key})" if isinstance(key, int) else f"?.[{literal(key)}]" for key in self.path)
        code = f"{code} ?? null" if self.path else code
        return f"asText({code})" if self.is_json_text else code

    @property
    def item_kind(self) -> str:
        return self.kind[6:-1] if self.kind.startswith("array[") else "any"

    def at(self, key: str | int, kind: str = "") -> "Ref":
        schema = Data(self.schema)["properties"][str(key)].mapping
        kind = kind or (_FILE_KINDS.get(key, "string") if self.kind == "file" else kind_of(schema))
        path = (*self.path, "type" if (self.kind, key) == ("file", "mime_type") else key)
        return replace(self, kind=kind, path=path, wire=None, schema=schema, is_optional=True)

    def holding(self, key: str, kind: str) -> "Ref":
        """An object with one key of this kind."""
        return replace(self, schema={"properties": {key: schema_of(kind)}})

    def or_else(self, empty: Value) -> str:
        return f"({self.jinja} or {literal(empty)})" if self.may_be_null else self.jinja


NOTHING = Ref("", "none", is_optional=True)
_FILE_KINDS: dict[str | int, str] = {"size": "number"}


def kind_of(schema: Value) -> str:
    kind = schema.get("type") if isinstance(schema, dict) else None
    if kind == "array":
        return f"array[{kind_of(schema.get('items'))}]"
    return (
        "number" if kind == "integer" else kind if kind in ("string", "number", "boolean", "object", "file") else "any"
    )


def schema_of(kind: str) -> dict[str, Value]:
    if kind.startswith("array["):
        return {"type": "array", "items": schema_of(kind[6:-1])}
    return {"type": {"bool": "boolean", "select": "string"}.get(kind, kind)}


def in_a_prompt(ref: Ref) -> str:
    return "" if "file" in ref.kind else printed(_to_print(ref))


def as_a_text(ref: Ref) -> str:
    """An expression for the text that it is in a prompt."""
    if ref.kind == "string" and not (ref.may_be_null or ref.is_json_text):
        return ref.value
    value = _to_print(ref)
    return "''" if "file" in ref.kind else f"({value if value == ref.value else f'({value})'} | string)"


def parsed(text: str, among_words: bool = False) -> str:
    """An expression for the value that a text spells as JSON, or else for the text."""
    return f"{text} | repair_json{'(true)' * among_words}"


def _to_print(ref: Ref) -> str:
    """A list of texts is JSON, any other list is as Python prints it, and an empty one is nothing."""
    if ref.kind == "boolean":
        return f"{ref.value} | python"
    if ref.kind in ("array[string]", "array[number]"):
        return f"{ref.value} or ''"
    return f"({ref.value} or '') | python" if ref.kind.startswith("array") else ref.value


def in_an_answer(ref: Ref) -> str:
    if ref.kind == "object":
        return printed(f"{ref.value} | tojson(2) if {ref.value} is not none")
    if ref.kind == "file":
        return f"{{% if {ref.value} %}}{_link(ref.value)}{{% endif %}}"
    if not ref.kind.startswith("array"):
        return in_a_prompt(ref)
    lines = {"file": _link("item"), "string": "- {{ item }}", "number": "- {{ item }}"}
    line = lines.get(ref.item_kind, "- {{ item | python('None') }}")
    return f"{{% for item in {ref.or_else([])} %}}{line}\n{{% endfor %}}"


def _link(file: str) -> str:
    return f"[{printed(f'{file}.name | markdown_text')}]({printed(f'{file}.url')})"
