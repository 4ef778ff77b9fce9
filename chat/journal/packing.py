"""Takes the large values out of a run's events, so that a conversation stores each of them once.

In the place of a value stands `{MARK: digest}`. A long text, list or object is first cut into pieces, and becomes
`{MARK: [kind, pieces]}`. The cuts depend on the content, and not on positions. So a history that has gained a turn at
its end, or lost one at its start, shares all its other pieces with the history before it.

Every release must read what every earlier one wrote, so this form only ever gains kinds.
"""

import hashlib
import json
import re
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby
from typing import Any, NamedTuple

from graphs.engine.values import Value

MARK = "\0"
DIGEST_CHARS = 20

SHORT_CHARS = 200  # a shorter text costs less than a row of its own
LINED_CHARS = 8_000  # a longer one is cut between lines: it may be a history that a template has printed
PIECE_CHARS = 100_000
SMALL_WEIGHT = 2_000  # of an object or a list that stays in its place
ITEM_WEIGHT = 10
FEW_ITEMS = 8
FEW_KEYS = 64
DEEPEST = 24  # what lies below is kept as one text, since Python's stack is short
VERY_MANY_ITEMS = 5_000  # such a list is data that passes through, and is cut into larger pieces

_DIGESTS = re.compile(rf'\{{"\\u0000":"([\w-]{{{DIGEST_CHARS}}})"\}}')
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_JOINS: dict[str, Callable[[Any], Value]] = {
    "text": "".join,
    "list": lambda pieces: list(chain.from_iterable(pieces)),
    "object": dict,
    "json": json.loads,
    "tokens": lambda stored: [stored["first"] | {"text": text} for text in stored["texts"]],
}


class Packed(NamedTuple):
    events: bytes
    values: dict[str, bytes]  # by their digests, and not compressed yet: most are stored already


def pack(events: Sequence[Value]) -> Packed:
    packer = _Packer()
    pieces: list[Value] = []
    for part, (first, *others) in groupby(events, _part_of_short_token):
        if part:  # the tokens of one part differ only in their text
            texts = [first["text"], *(each["text"] for each in others)]
            pieces.append({MARK: ["tokens", {"first": first, "texts": texts}]})
        else:
            pieces.append([packer.fields_of(each) for each in (first, *others)])
    return Packed(compress(_as_bytes({MARK: ["list", pieces]})), packer.values)


def unpack(pages: Iterable[bytes], load: Callable[[set[str]], dict[str, bytes]]) -> list[list[Value]]:
    """The events of each page. `load` gives compressed values. Raises KeyError if it lacks one."""
    texts = level = [_expand(page) for page in pages]
    stored: dict[str, str] = {}
    while wanted := {digest for text in level for digest in _DIGESTS.findall(text) if digest not in stored}:
        found = {digest: _expand(content) for digest, content in load(wanted).items()}
        stored |= found
        level = list(found.values())
    values: dict[str, Value] = {}

    def restore(fields: dict[str, Value]) -> Value:
        if (marked := fields.get(MARK)) is None:
            return fields
        if isinstance(marked, list):
            return _JOINS[marked[0]](marked[1])
        if marked not in values:
            values[marked] = decode(stored[marked])
        return values[marked]

    decode = json.JSONDecoder(object_hook=restore).decode
    return list(map(decode, texts))


def compress(content: bytes) -> bytes:
    return zlib.compress(content, 3)


def weighs_more(value: Value, limit: int) -> bool:
    """Roughly in characters. It looks no further than it must."""
    waiting = [value]
    while waiting and limit >= 0:
        if isinstance(each := waiting.pop(), str):
            limit -= len(each)
        elif isinstance(each, dict | list | tuple):
            limit -= len(each) * ITEM_WEIGHT
            if limit >= 0:
                waiting += each.values() if isinstance(each, dict) else each
    return limit < 0


class _Packer:
    def __init__(self) -> None:
        self.values: dict[str, bytes] = {}
        self._depth = 0
        self._weight = 0  # of all that has stayed in its place so far
        self._marks: dict[int, tuple[Value, Value]] = {}  # each with its value, so that no other takes its id

    def fields_of(self, fields: dict[str, Value]) -> dict[str, Value]:
        return {key: self._packed(each) for key, each in fields.items()}

    def _packed(self, value: Value) -> Value:
        self._weight += ITEM_WEIGHT
        if isinstance(value, str):
            if len(value) < SHORT_CHARS:
                self._weight += len(value)
                return value
        elif not isinstance(value, dict | list | tuple):
            return value
        if known := self._marks.get(id(value)):
            return known[1]
        before = self._weight
        self._depth += 1
        packed = self._parts_of(value)
        self._depth -= 1
        if isinstance(value, str) or self._weight - before > SMALL_WEIGHT:
            packed, self._weight = self._stored(packed), before
            self._marks[id(value)] = value, packed
        return packed

    def _parts_of(self, value: Value) -> Value:
        if isinstance(value, str):
            is_whole = len(value) < LINED_CHARS or isinstance(value, _Piece)
            return value if is_whole else {MARK: ["text", self._packed(_pieces_of(value))]}
        if self._depth > DEEPEST:
            return {MARK: ["json", self._packed(_encode(value))]}
        if not isinstance(value, dict):
            return self._items_of(value)
        if MARK in value or len(value) > FEW_KEYS:
            pairs = [[key if isinstance(key, str) else _encode(key), each] for key, each in value.items()]
            return {MARK: ["object", self._items_of(pairs)]}
        return self.fields_of(value)

    def _items_of(self, items: Sequence[Value]) -> Value:
        before = self._weight
        packed = [self._packed(item) for item in items]
        if self._weight - before <= SMALL_WEIGHT // 2:
            return packed
        self._weight = before + ITEM_WEIGHT * FEW_ITEMS
        return self._in_pieces(packed)

    def _in_pieces(self, packed: list[Value]) -> Value:
        usual = FEW_ITEMS if len(packed) < VERY_MANY_ITEMS else FEW_ITEMS * 32
        pieces = [self._stored(piece) for piece in _cut(packed, _as_bytes, usual)]
        return {MARK: ["list", self._in_pieces(pieces) if len(pieces) > FEW_ITEMS else pieces]}

    def _stored(self, packed: Value) -> dict[str, str]:
        content = _as_bytes(packed)
        digest = urlsafe_b64encode(hashlib.sha256(content).digest()).decode()[:DIGEST_CHARS]
        self.values[digest] = content
        return {MARK: digest}


def _part_of_short_token(event: Value) -> str | None:
    return event["part"] if event["event"] == "token" and len(event["text"]) < SHORT_CHARS else None


def _pieces_of(text: str) -> list[str]:
    runs = [text]
    if len(text) < PIECE_CHARS * 10:
        runs = list(map("".join, _cut(text.splitlines(keepends=True), _utf8, FEW_ITEMS * 2)))
    return [_Piece(run[start : start + PIECE_CHARS]) for run in runs for start in range(0, len(run), PIECE_CHARS)]


class _Piece(str):
    """Of a text. It is not cut again."""


def _cut(items: list[Value], as_bytes: Callable[[Value], bytes], usual: int) -> Iterator[list[Value]]:
    """Into runs of about the usual length. Each but the last has at least two items, so there are fewer runs."""
    start = 0
    for end, item in enumerate(items, 1):
        is_boundary = end - start > 1 and zlib.crc32(as_bytes(item)) % usual == 0
        if is_boundary or end - start == usual * 8 or end == len(items):
            yield items[start:end]
            start = end


def _as_bytes(value: Value) -> bytes:
    return _utf8(_encode(value))


def _utf8(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


def _expand(content: bytes) -> str:
    return zlib.decompress(content).decode(errors="surrogatepass")
