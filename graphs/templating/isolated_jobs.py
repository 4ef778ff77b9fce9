"""The helper process of `isolation`: a job and its result are a line of JSON each."""

import json
import pkgutil
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import minijinja

from graphs.engine import limits
from graphs.engine.names import RUN_NAMES
from graphs.engine.values import Value, as_text, parse_json
from graphs.helpers.limits import memory_limit, time_limit
from graphs.templating import jinja_filters
from graphs.templating.escaping import Escaping
from graphs.templating.jinja_operators import rewrite_expression, rewrite_template
from graphs.templating.missing_values import with_markers

FUEL = 5_000_000
# minijinja overlooks the name in `message[:9]`, and in `{% set message = message ~ "!" %}`.
_IN_BRACKETS = r"(?:[^\[\]{}:]|\[[^\[\]]*\])*+"
_SLICE = re.compile(rf"\[{_IN_BRACKETS}(?::{_IN_BRACKETS})+\]")
_SET_FROM_ITSELF = re.compile(rf"(\{{%[-+]?\s*(?:set|with)\s+)({'|'.join(RUN_NAMES)})(?=\s*=[^%]*(?<![\w.])\2\b)")


class _Object(dict[str, Value]):
    """minijinja falls back on Python's attributes, so a missing `data.items` would be a method.

    It tries the key first when it reads and not when it calls, which tells `data.items` from `data.items()`.
    """

    _missed = ""

    def __missing__(self, key: str) -> NoReturn:
        self._missed = key
        raise KeyError(key)

    def __getattribute__(self, name: str) -> Value:
        if not name.startswith("_"):  # minijinja itself refuses the others
            missed, self._missed = self._missed, ""
            if name == missed or name not in ("items", "keys", "values", "get"):
                raise AttributeError(f"an object has no method {name}")
        return super().__getattribute__(name)


class _List(list[Value]):
    def __getattribute__(self, name: str) -> Value:
        if not name.startswith("_"):
            raise AttributeError(f"a list has no method {name}")
        return super().__getattribute__(name)


def _sealed(value: Value) -> Value:
    if isinstance(value, dict):
        return _Object({key: _sealed(item) for key, item in value.items()})
    return _List(map(_sealed, value)) if isinstance(value, list) else value


def _environment(finalizer: Callable[[Value], str] | None = None) -> minijinja.Environment:
    environment = minijinja.Environment(fuel=FUEL, undefined_behavior="chainable", finalizer=finalizer, debug=False)
    environment.keep_trailing_newline = True
    jinja_filters.add_to(environment)
    return environment


_PLAIN = _environment(lambda value: as_text(with_markers(value)))


def parse(template: str) -> tuple[list[str], dict[str, Value] | None]:
    """Returns the names that the template reads, and its syntax error if it has one."""
    # Compiling works out constants such as "x" * 99999999. Without the stars, the names are the same.
    without_stars = re.sub(r"\*+", "-", template)
    try:
        names = _PLAIN.undeclared_variables_in_str(without_stars)
    except minijinja.TemplateError as error:
        return [], {"line": error.line, "cause": error.detail}
    with suppress(minijinja.TemplateError):
        names |= _PLAIN.undeclared_variables_in_str(_SET_FROM_ITSELF.sub(r"\1_", _SLICE.sub("[0]", without_stars)))
    names -= _PLAIN.globals.keys()
    return [word for word in dict.fromkeys(re.findall(r"\w+", template)) if word in names], None


def render(template: str, names: dict[str, Value], context: str) -> str:
    if context == "text":
        return _within_limit(_PLAIN.render_str(rewrite_template(template), None, **_sealed(names)))
    environment, escaping = _environment(), Escaping(context, _PLAIN)
    escaping.add_to(environment)
    rendered = environment.render_str(rewrite_template(template, escaping.rewrite_tag), None, **_sealed(names))
    return _within_limit(escaping.escaped(rendered))


def render_quoting(template: str, names: dict[str, Value]) -> tuple[str, list[str]]:
    """The text, and the names whose values were printed whole."""
    printed: set[str] = set()

    def note(value: Value) -> str:
        printed.add(text := as_text(value))
        return text

    result = _within_limit(_environment(note).render_str(rewrite_template(template), None, **_sealed(names)))
    steps = names["steps"] if isinstance(names.get("steps"), dict) else {}
    named = names | {f"steps.{key}": value for key, value in steps.items()}
    return result, [name for name, value in named.items() if as_text(value) in printed]


def render_apart(template: str, names: dict[str, Value], mark: str) -> tuple[str, list[Value]]:
    """The text with a number between two marks in place of each printed value, and those values."""
    values: list[Value] = []

    def set_apart(value: Value) -> str:
        if isinstance(value, str):  # a `set` block or a macro has printed values into it
            value = re.sub(
                f"{mark}([0-9]+){mark}", lambda found: "".join(map(as_text, values[int(found[1]) :][:1])), value
            )
        values.append(parse_json(json.dumps(value, default=list)))
        return f"{mark}{len(values) - 1}{mark}"

    def refuse_filter_blocks(opener: str, rest: str) -> str:
        if opener.endswith("filter"):  # it could put a value into the text
            raise ValueError("a query cannot have a filter block")
        return rest

    source = rewrite_template(template, refuse_filter_blocks)
    return _within_limit(_environment(set_apart).render_str(source, None, **_sealed(names))), values


def _within_limit(text: str) -> str:
    if len(text) > limits.VALUE_CHARS:
        raise ValueError(f"the result is longer than the limit of {limits.VALUE_CHARS} characters")
    return text


def holds(expression: str, names: dict[str, Value]) -> bool:
    return bool(_PLAIN.eval_expr(rewrite_expression(expression), **_sealed(names)))


def value_of(expression: str, names: dict[str, Value]) -> Value:
    value = _PLAIN.eval_expr(rewrite_expression(expression), **_sealed(names))
    return parse_json(_within_limit(json.dumps(value, ensure_ascii=False, default=list)))


def schema_faults(schema: dict[str, Value], value: Value) -> list[str]:
    from jsonschema.validators import validator_for
    from referencing import Registry

    # With a registry of its own, the validator fetches no remote $ref.
    validator = validator_for(schema)(schema, registry=Registry())
    return [f"{error.json_path}: {error.message[:200]}" for error in validator.iter_errors(value)][:5]


def is_found(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text))


def call(function: str, *arguments: Value) -> Value:
    """For the sandboxes of code, whose `function` is named as "module:name"."""
    return pkgutil.resolve_name(function)(*arguments)


JOBS: dict[str, Callable[..., Value]] = {
    job.__name__: job
    for job in (parse, render, render_quoting, render_apart, holds, value_of, schema_faults, is_found, call)
}


def _answer(job: str, arguments: list[Value]) -> tuple[bool, Value]:
    try:
        return True, JOBS[job](*arguments)
    except MemoryError:
        raise
    except Exception as error:
        return False, str(getattr(error, "message", error))[:300]


def main(seconds: int, megabytes: int) -> None:
    with memory_limit(megabytes):
        for line in sys.stdin.buffer:
            job, *arguments = json.loads(line)
            if job == "schema_faults":
                schema_faults({}, None)  # its imports are not the user's time
            with time_limit(seconds):
                answer = _answer(job, arguments)
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
