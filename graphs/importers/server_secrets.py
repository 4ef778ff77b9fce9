"""The secrets in what describes an MCP server. Any header may be one, and hosted servers put a key in their path."""

import re

from graphs.engine.checker import SECRET_MARK
from graphs.engine.settings import json_or_text
from graphs.engine.values import Value, as_text

_NAMES_A_SERVER = re.compile(r"mcp|servers_config|sse_url", re.IGNORECASE)
_ADDRESS = re.compile(r"(https?://[^/?\s]*+)(\S*+)")
_OF_A_SERVER = re.compile(r"//[^/\s\"]{0,200}\bmcp\b|/(sse|mcp)/?([?\"]|$)")
_WORD = re.compile(r"[^/?&=]+")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def is_about_servers(names: list[Value], value: Value) -> bool:
    """By the names of its field, or by its looks."""
    if any(isinstance(name, str) and _NAMES_A_SERVER.search(name) for name in names):
        return True
    text = value.strip() if isinstance(value, str) else ""
    if text.startswith("{") and '"mcpServers"' in text:
        return True
    return bool((_ADDRESS.fullmatch(text) or (text.startswith("{") and '"url"' in text)) and _OF_A_SERVER.search(text))


def without_server_secrets(value: Value) -> Value:
    if isinstance(value, list):
        return list(map(without_server_secrets, value))
    if isinstance(value, dict):
        return {
            key: _hidden(item) if key in ("headers", "env", "args") else without_server_secrets(item)
            for key, item in value.items()
        }
    if not isinstance(value, str):
        return value
    if address := _ADDRESS.fullmatch(value.strip()):
        return address[1] + _WORD.sub(lambda word: SECRET_MARK if _is_a_key(word[0]) else word[0], address[2])
    if isinstance(config := json_or_text(value), dict):
        return value if (cleaned := without_server_secrets(config)) == config else as_text(cleaned)
    return SECRET_MARK if value.lstrip().startswith("{") and '"url"' in value else value


def is_uuid(text: str) -> bool:
    return bool(_UUID.fullmatch(text))


def _hidden(value: Value) -> Value:
    """Names stay, for the report to ask for their values."""
    if isinstance(value, list):
        return list(map(_hidden, value))
    if isinstance(value, dict):
        is_a_row = value.keys() == {"key", "value"}
        return value | {"value": SECRET_MARK} if is_a_row else dict.fromkeys(value, SECRET_MARK)
    return value and SECRET_MARK


def _is_a_key(word: str) -> bool:
    if "{{#" in word:  # it reads a name
        return False
    if len(word) >= 16 and re.search(r"[A-Z]{2}|[A-Z][0-9]|[0-9][A-Z]", word) and re.search("[a-z]", word):
        return True  # Base64, whose `-` and `_` may cut it into short runs
    runs = re.findall(r"[A-Za-z0-9]{10,}", word)
    return is_uuid(word) or any(re.search(r"\d", run) or (len(run) >= 20 and not run.islower()) for run in runs)
