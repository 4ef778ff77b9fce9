"""Writes texts and values as Jinja reads them."""

import json
import re

from graphs.engine.values import Value


def verbatim(text: str) -> str:
    """A template that prints this text, whatever follows it."""
    return re.sub(r"\{++(?:[%#]|\Z)|\{{2,}", lambda braces: printed(literal(braces[0])), text)


def printed(expression: str) -> str:
    return f"{{{{ {expression} }}}}"


def literal(value: Value) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(key)}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    written = "none" if value is None else json.dumps(value, ensure_ascii=False)
    return f"'{written[1:-1]}'" if isinstance(value, str) and not re.search("['\"]", value) else written


def member(expression: str, key: str | int) -> str:
    is_a_word = isinstance(key, str) and key.isidentifier() and not key.startswith("_")
    return f"{expression}.{key}" if is_a_word else f"{expression}[{literal(key)}]"


def as_name(title: str) -> str:
    """For a port, a state value or a tool. It may be empty."""
    return "_".join(re.findall(r"[^\W_]+", title))[:40].strip("_")


def free_name(wanted: str, taken: Value) -> str:
    numbered = (f"{wanted}_{number}" for number in range(2, len(taken) + 3))
    return wanted if wanted not in taken else next(name for name in numbered if name not in taken)
