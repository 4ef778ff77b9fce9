"""JSON that was typed with Dify's selectors in it. Dify repairs it at each run, and here it is repaired once."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from graphs.engine.values import parse_json
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import parsed, pieces_of
from graphs.importers.writing import literal, printed, verbatim

_TOKEN = re.compile(
    r"""\s++ | //.*+ | /\*(?s:.*?)(?:\*/|\Z) | ```\w*+
    | (?P<quoted>"(?:[^"\\]|\\(?s:.))*+"? | '(?:[^'\\]|\\(?s:.))*+'?)
    | (?P<mark>(?!\{\{\#)[][{}:,])
    | (?P<bare>(?:\{\{\#[^\s#]{1,800}\#\}\} | :// | (?!\s//|```)[^][{}:,"\n])++)""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"""\\(u[0-9a-fA-F]{4}|["\\/bfnrt])|\\'""")
_PYTHONS = {"True": "true", "False": "false", "None": "null"}
_CLOSERS = {"{": "}", "[": "]"}


class Token(NamedTuple):
    """One of `json`, `quoted` and `unquoted` is given."""

    json: str = ""  # a bracket, a colon, a comma, a number, true, false or null
    quoted: str | None = None  # a text, which may hold selectors
    unquoted: str = ""  # a text with selectors that stands outside quotes
    is_listed: bool = False  # `unquoted` stood alone in brackets, and the token stands for those too


def as_template(flow: Flow, block: Block, text: str) -> str | None:
    """For a JSON body, which escapes what it prints. None if the text is beyond repair."""

    def written(token: Token) -> str:
        if token.unquoted:
            return printed(_value_of(flow, block, token))
        if token.quoted is None:
            return token.json
        pieces = (
            verbatim(json.dumps(each, ensure_ascii=False)[1:-1])
            if isinstance(each, str)
            else flow.template(block, f"{{{{#{'.'.join(each)}#}}}}")
            for each in pieces_of(token.quoted)
        )
        return f'"{"".join(pieces)}"'

    return _joined(list(map(written, tokens))) if _is_valid(tokens := _repaired(text)) else None


def as_expression(flow: Flow, block: Block, text: str) -> str | None:
    """Gives the value. None if the text is beyond repair."""

    def written(token: Token) -> str:
        if token.unquoted:
            return _value_of(flow, block, token)
        if token.quoted is not None:
            return flow.text_expression(block, token.quoted)
        return token.json if token.json in "[]{}:," else literal(parse_json(token.json))

    return _joined(list(map(written, tokens))) if _is_valid(tokens := _repaired(text)) else None


def _value_of(flow: Flow, block: Block, token: Token) -> str:
    """Outside quotes, a text is taken for JSON if it is that. Alone in brackets, it may be several items."""
    text, (first, *others) = flow.text_expression(block, token.unquoted), pieces_of(token.unquoted)
    if token.is_listed:
        return f"('[' ~ {text} ~ ']') | fromjson([{text}])"
    ref = flow.ref(block, first) if isinstance(first, list) and not others else None
    return ref.value if ref and (ref.kind != "string" or ref.is_json_text) else parsed(text)


def _joined(written: list[str]) -> str:
    """A space keeps JSON's brace apart from a template's."""
    return "".join(
        each + " " * (each in (":", ",") or (each == "{" and following.startswith("{")))
        for each, following in pairwise([*written, ""])
    )


def _repaired(text: str) -> list[Token]:
    """Mends quotes, comments, commas and brackets that were left open."""
    tokens: list[Token] = []
    closers: list[str] = []
    for token in _tokens_in(text):
        last = tokens[-1].json if tokens else "["
        if token.json in ("}", "]", ",") and last == ":":
            tokens.append(Token(quoted=""))
        elif token.json in ("}", "]", ",") and last == ",":
            tokens.pop()
        elif token.json not in ("}", "]", ",", ":") and last not in ("{", "[", ",", ":"):
            tokens.append(Token(","))
        if token.json in _CLOSERS:
            closers.append(_CLOSERS[token.json])
        elif closers and token.json == closers[-1]:
            closers.pop()
        tokens.append(token)
        if [each.json for each in tokens[-3:]] == ["[", "", "]"] and tokens[-2].unquoted and not tokens[-2].is_listed:
            tokens[-3:] = [tokens[-2]._replace(is_listed=True)]
    return tokens + [Token(closer) for closer in reversed(closers)]


def _is_valid(tokens: list[Token]) -> bool:
    """Whatever values its selectors read."""
    try:
        parse_json("".join(token.json or '""' for token in tokens))
    except ValueError:
        return False
    return True


def _tokens_in(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        if quoted := found["quoted"]:
            yield Token(quoted=_unescaped(quoted[1:].removesuffix(quoted[0])))
        elif found["mark"]:
            yield Token(found["mark"])
        elif bare := (found["bare"] or "").strip():
            yield _bare(bare)


def _unescaped(text: str) -> str:
    plain = _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"') if escape[1] else "'", text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the halves of a pair


def _bare(text: str) -> Token:
    if pieces_of(text) != [text]:
        return Token(unquoted=text)
    token = Token(_PYTHONS.get(text, text))
    return token if _is_valid([token]) else Token(quoted=text)
