"""A part of a foreign file. What is missing reads as empty, and what is of the wrong kind raises Malformed."""

import re
from collections.abc import Iterator

from graphs.engine.shapes import Malformed
from graphs.engine.values import Value, as_text


class Data:
    def __init__(self, value: Value, name: str = "the file") -> None:
        self.value = value
        self._name = name

    def __getitem__(self, key: str) -> "Data":
        return Data(self.mapping.get(key), key)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __iter__(self) -> Iterator["Data"]:
        if self.value and not isinstance(self.value, list):
            raise Malformed(f"“{self._name}” is not a list")
        return (Data(item, self._name) for item in self.value or ())

    @property
    def mapping(self) -> dict[str, Value]:
        if self.value and not isinstance(self.value, dict):
            raise Malformed(f"“{self._name}” is not an object")
        return self.value or {}

    @property
    def text(self) -> str:
        if self.value and isinstance(self.value, dict | list):
            raise Malformed(f"“{self._name}” is not text")
        return "" if self.value in ([], {}) else as_text(self.value)

    @property
    def texts(self) -> list[str]:
        return [item.text for item in self]

    def number(self, least: float = -1e15, most: float = 1e15) -> float | None:
        """Brought within these bounds."""
        if not (text := self.text.strip()):
            return None
        if not re.fullmatch(r"[-+]?(\d{1,30}\.?\d*|\.\d+)(e[-+]?\d{1,2})?", text, re.ASCII):
            raise Malformed(f"“{self._name}” is not a number")
        bounded = float(min(max(float(text), least), most))
        return int(bounded) if bounded.is_integer() else bounded

    def whole(self, default: int, least: int, most: int) -> int:
        number = self.number(least, most)
        return default if number is None else int(number)
