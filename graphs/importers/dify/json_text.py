"""JSON that was typed with Dify's selectors in it. Dify fills them in and then repairs the whole.

Here the typed part is repaired once, and each value apart from it, so that no value can add a key.
"""

import json
import re
from itertools import pairwise

from graphs.engine.values import parse_json
from graphs.importers.dify.blocks import Block
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import parsed, pieces_of
from graphs.importers.writing import literal, printed, verbatim
from graphs.templating import loose_json
from graphs.templating.loose_json import Token

_HIDDEN = re.compile(r"\ue000([\w.-]+)\ue001")  # a selector with no braces, which would be taken for JSON's
_OPEN, _CLOSE = Token("mark", "["), Token("mark", "]")


def as_template(flow: Flow, block: Block, text: str) -> str | None:
    """For a JSON body, which escapes what it prints. None if the text is beyond repair."""

    def written(token: Token) -> str:
        if _is_a_value(token):
            return printed(_value_of(flow, block, token.text))
        if token.kind in ("mark", "scalar"):
            return token.text
        pieces = (
            verbatim(json.dumps(each, ensure_ascii=False)[1:-1])
            if isinstance(each, str)
            else flow.template(block, f"{{{{#{'.'.join(each)}#}}}}")
            for each in pieces_of(token.text)
        )
        return f'"{"".join(pieces)}"'

    tokens = _tokens_of(text)
    if len(tokens) == 1 and _is_a_value(tokens[0]):  # often a model's reply, whose object Dify finds among its words
        return printed(_value_of(flow, block, tokens[0].text, among_words=True))
    return _joined(list(map(written, tokens))) or None


def as_expression(flow: Flow, block: Block, text: str) -> str | None:
    """Gives the value. None if the text is beyond repair."""

    def written(token: Token) -> str:
        if _is_a_value(token):
            return _value_of(flow, block, token.text)
        if token.kind == "scalar":
            return literal(parse_json(token.text))
        return token.mark or flow.text_expression(block, token.text)

    return _joined(list(map(written, _tokens_of(text)))) or None


def _tokens_of(text: str) -> list[Token]:
    """A selector that is alone in brackets may read several items, so it is one token with them."""
    hidden = "".join(each if isinstance(each, str) else f"\ue000{'.'.join(each)}\ue001" for each in pieces_of(text))
    try:
        loose_json.value_of(found := loose_json.repaired(hidden))
    except ValueError:
        return []
    tokens: list[Token] = []
    for token in found:
        if token == _CLOSE and tokens[-2:-1] == [_OPEN] and _is_a_value(tokens[-1]):
            tokens[-2:] = [Token("bare", f"[{tokens[-1].text}]")]
        else:
            tokens.append(token._replace(text=_HIDDEN.sub(r"{{#\1#}}", token.text)))
    return tokens


def _is_a_value(token: Token) -> bool:
    return token.kind == "bare" and pieces_of(token.text) != [token.text]


def _value_of(flow: Flow, block: Block, text: str, among_words: bool = False) -> str:
    """Outside quotes, a text is taken for JSON if it is that."""
    first, *others = pieces_of(text)
    ref = flow.ref(block, first) if isinstance(first, list) and not others else None
    if ref and (ref.kind != "string" or ref.is_json_text):
        return ref.value
    return parsed(flow.text_expression(block, text), among_words)


def _joined(written: list[str]) -> str:
    """A space keeps JSON's brace apart from a template's."""
    return "".join(
        each + " " * (each in (":", ",") or (each == "{" and following.startswith("{")))
        for each, following in pairwise([*written, ""])
    )
