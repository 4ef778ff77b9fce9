"""Dify's comparisons, as Jinja expressions."""

import re

from graphs.engine.phrases import _
from graphs.engine.settings import json_or_text
from graphs.importers.data import Data
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, pieces_of
from graphs.importers.drawing import NoCounterpart
from graphs.importers.writing import literal

NUMERIC = {"=": "==", "≠": "!=", ">": ">", "<": "<", "≥": ">=", "≤": "<=", "!=": "!=", ">=": ">=", "<=": "<="}
# `x` is the value, `safe` is that with null made empty, and `v` is what it is compared with.
_TESTS = {
    "contains": "{v} in {safe}",
    "not contains": "{v} not in {safe}",
    "start with": "{safe} is startingwith({v})",
    "end with": "{safe} is endingwith({v})",
    "is": "{x} == {v}",
    "is not": "{x} != {v}",
    "empty": "not {x}",
    "not empty": "{x}",
    "in": "{x} in {v}",
    "not in": "{x} not in {v}",
    "all of": "{safe} and not {v} | reject('in', {safe}) | list",
    "null": "{x} is none",
    "not null": "{x} is not none",
    "exists": "{x} is not none",
    "not exists": "{x} is none",
} | {theirs: f"{{x}} {ours} {{v}}" for theirs, ours in NUMERIC.items()}
_PATTERNS = {"contains": "%s", "start with": "^%s", "end with": "%s$", "is": "^%s$", "in": "^%s$", "empty": "^$%s"}
_MEDIA = ("image", "audio", "video")


def all_or_any(flow: Flow, block: Block, conditions: list[Data], operator: str) -> str:
    tests = [_test(flow, block, condition) for condition in conditions]
    if operator != "or":
        return " and ".join(tests) or "true"
    return " or ".join(tests) or "false"


def file_pattern(condition: Data) -> tuple[str, str, bool]:
    """A field of a file, a regex for it, and whether that must not match."""
    key, operator, value = condition["key"].text, condition["comparison_operator"].text, condition["value"]
    values = value.texts if isinstance(value.value, list) else [value.text]
    form = _PATTERNS.get(re.sub(r"^not | not$", "", operator))
    if not form or key not in ("type", "name", "extension", "mime_type") or "{{#" in "".join(values):
        raise NoCounterpart(_("It reads %(name)s, which has no counterpart.", name=f"file.{key} {operator}"))
    if key == "type":
        kinds = (f"^{kind}/" if kind in _MEDIA else f"^(?!{'|'.join(_MEDIA)})" for kind in values)
        return "type", "|".join(kinds), "not" in operator
    if key == "extension":
        return "name", rf"(?i)\.({'|'.join(re.escape(each.lstrip('.')) for each in values)})\w*$", "not" in operator
    return "name" if key == "name" else "type", form % f"({'|'.join(map(re.escape, values))})", "not" in operator


def _test(flow: Flow, block: Block, condition: Data) -> str:
    ref, operator = flow.ref(block, condition["variable_selector"].texts), condition["comparison_operator"].text
    if ref.kind == "array[file]" and (inner := condition["sub_variable_condition"])["conditions"]:
        tests = [_of_files(ref, each) for each in inner["conditions"]]
        return f"({(' or ' if inner['logical_operator'].text == 'or' else ' and ').join(tests)})"
    if operator not in _TESTS:
        raise NoCounterpart(_("It reads %(name)s, which has no counterpart.", name=operator))
    is_typed = operator in NUMERIC or ref.kind in ("boolean", "array[boolean]")
    expected = _expected(flow, block, condition["value"], is_typed)
    test = _TESTS[operator].format(x=ref.jinja, safe=ref.or_else([] if "array" in ref.kind else ""), v=expected)
    return f"{ref.jinja} is not none and {test}" if ref.may_be_null and operator in ("is not", "≠", "!=") else test


def _of_files(files: Ref, condition: Data) -> str:
    field, pattern, is_negated = file_pattern(condition)
    return f"{'not ' * is_negated}{files.jinja} | selectattr('{field}', 'matching', {literal(pattern)}) | list"


def _expected(flow: Flow, block: Block, value: Data, is_typed: bool) -> str:
    if not isinstance(value.value, str):
        return literal(value.value)
    parts = [literal(each) if isinstance(each, str) else flow.ref(block, each).jinja for each in pieces_of(value.text)]
    if all(isinstance(piece, str) for piece in pieces_of(value.text)):
        number = re.sub(r"^0+(?=\d)", "", value.text.lower())
        return literal(json_or_text(number) if is_typed else value.text)
    joined = parts[0] if len(parts) == 1 else f"({' ~ '.join(parts)})"
    return f"({joined} | float)" if is_typed else f"({joined} | string)"
