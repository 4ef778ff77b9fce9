"""Finds the stored files that a value refers to."""

import re

from graphs.engine.values import Value

SEARCH_DEPTH = 3

_URL = re.compile(r"(?:/[\w.~-]+)*/attachments/(?P<id>[0-9a-f-]{36})/")
_FIELDS = {"id": str, "name": str, "type": str, "size": int, "url": str}


def is_stored_file(value: Value) -> bool:
    """Its address must be one of ours, so that neither a row of a table nor a sender's JSON passes for a file."""
    if not (isinstance(value, dict) and all(isinstance(value.get(key), kind) for key, kind in _FIELDS.items())):
        return False
    return id_in(value["url"]) == value["id"]


def id_in(url: str) -> str | None:
    found = _URL.fullmatch(url)
    return found["id"] if found else None


def reference_to(file: dict[str, Value]) -> dict[str, Value]:
    return {key: file[key] for key in _FIELDS}


def files_in(value: Value, depth: int = SEARCH_DEPTH) -> list[dict[str, Value]]:
    if is_stored_file(value):
        return [reference_to(value)]
    if not (depth and isinstance(value, dict | list)):
        return []
    items = value.values() if isinstance(value, dict) else value
    return [file for item in items if isinstance(item, dict | list) for file in files_in(item, depth - 1)]


def with_names_for_files(value: Value, depth: int = SEARCH_DEPTH) -> Value:
    if is_stored_file(value):
        return value["name"]
    if depth and isinstance(value, dict):
        return {key: with_names_for_files(item, depth - 1) for key, item in value.items()}
    return [with_names_for_files(item, depth - 1) for item in value] if depth and isinstance(value, list) else value


def is_only_files(value: Value) -> bool:
    return is_stored_file(value) or (isinstance(value, list) and bool(value) and all(map(is_stored_file, value)))
