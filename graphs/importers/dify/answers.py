"""Dify's Answer and End. Only a wire from a model straight to an Exit streams, so an Answer is cut up around those."""

import re
from collections.abc import Mapping

from graphs.engine.graph import End
from graphs.engine.phrases import _
from graphs.importers.dify.blocks import ONWARD, Block, bound_to_follow
from graphs.importers.dify.drawn_text import remark_on_drawings
from graphs.importers.dify.flow import Flow
from graphs.importers.dify.references import Ref, Selector, in_an_answer, pieces_of
from graphs.importers.writing import literal

Piece = str | Selector

_STREAMING = ("llm_response", "ai_agent")


def answer(flow: Flow, block: Block) -> None:
    drawing, pieces = flow.drawing, pieces_of(block.data["answer"].text)
    made = [flow.ref(block, list(piece)) for piece in pieces if _is_made_files(flow, block, piece)]
    pieces = [piece for piece in pieces if not _is_made_files(flow, block, piece)]
    wired, rest = ([], pieces) if flow.is_read(block.id, "answer") else _cut_up(flow, block, pieces)
    if wired and _is_blank(rest) and all(_is_blank(before) for before, _source, _end in wired):
        exit_key = drawing.put(block.key, "exit", block.title, block.place)
    else:
        exit_key = drawing.shared("exit")
    for before, source, end in wired:
        if not _is_blank(before):
            opening = flow.extra(
                block, "template", _("Before the reply"), flow.triggers(source), template=_text(flow, block, before)
            )
            drawing.move_before(opening.node, source.key)
            drawing.wire(opening, exit_key)
        drawing.wire(end, exit_key)
        flow.answered.add(source)
    if wired and _is_blank(rest):
        block.outlets = {ONWARD: flow.triggers(block)}
    else:
        flow.step(block, "template", template=_text(flow, block, rest))
        block.outputs = {"answer": Ref.of_step(block.key, "string")}
        drawing.wire(End(block.key, "output"), exit_key)
    for ref in made:
        offered = flow.extra(block, "expression", _("Files"), (block.outlets or {})[ONWARD], expression=ref.or_else([]))
        drawing.wire(offered, exit_key)
    if any(
        _streams(flow, flow.blocks.get(piece[0])) and flow.blocks[piece[0]] not in flow.answered
        for piece in rest
        if isinstance(piece, list)
    ):
        drawing.changed(
            block.key,
            _("It appears whole, and does not stream: a model's reply is embedded in its text, or waits for a branch."),
        )
    if any(each.kind == "answer" for each in block.ancestors):
        drawing.changed(exit_key, _("A blank line stands between two answers of one turn."))
    remark_on_drawings(flow, block)


def end(flow: Flow, block: Block) -> None:
    refs = flow.named_refs(block, block.data["outputs"])
    flow.step(block, "expression", expression=_as_an_object(refs))
    block.outputs = {name: Ref.of_step(block.key, "object").at(name) for name in refs}
    if block not in flow.joined_ends:
        flow.drawing.wire(End(block.key, "output"), flow.drawing.shared("exit"))


def join_ends(flow: Flow) -> None:
    if ends := flow.joined_ends:
        refs = {name: ref for block in ends for name, ref in block.outputs.items()}
        after = [End(block.key, "output") for block in ends]
        joined = flow.extra(ends[0], "expression", _("All outputs"), after, expression=_as_an_object(refs))
        flow.drawing.wire(joined, flow.drawing.shared("exit"))


def _as_an_object(refs: Mapping[str, Ref]) -> str:
    entries = ", ".join(f"{literal(name)}: {ref.jinja}" for name, ref in refs.items())
    return f"{{{entries}}}"


def _cut_up(flow: Flow, block: Block, pieces: list[Piece]) -> tuple[list[tuple[list[Piece], Block, End]], list[Piece]]:
    """The steps that can be wired straight, each with the text before it, and then the rest of the text."""
    wired: list[tuple[list[Piece], Block, End]] = []
    before: list[Piece] = []
    for place, piece in enumerate(pieces):
        source, after = flow.blocks.get(piece[0]) if isinstance(piece, list) else None, pieces[place + 1 :]
        ref = flow.ref(block, list(piece)) if source else None
        if (
            source
            and ref
            and ref.kind == "string"
            and ref.wire == End(source.key, "output")
            and (_streams(flow, source) or _is_blank([*pieces[:place], *after]))
            and _comes_in_order(flow, block, source, wired[-1][1] if wired else None)
            and _stands_alone(pieces[:place], after)
            and _can_precede(flow, block, before, source)
        ):
            wired.append((before, source, End(source.key, "output")))
            before = []
        else:
            before.append(piece)
    return wired, before


def _is_made_files(flow: Flow, block: Block, piece: Piece) -> bool:
    """They go to the Exit as files, so that the chat and the API offer them."""
    source = flow.blocks.get(piece[0]) if isinstance(piece, list) else None
    return bool(source and source.kind == "tool" and flow.ref(block, list(piece)).kind == "array[file]")


def _streams(flow: Flow, source: Block | None) -> bool:
    card = flow.drawing.cards.get(source.key) if source else None
    return bool(card and card.type in _STREAMING)


def _comes_in_order(flow: Flow, block: Block, source: Block, previous: Block | None) -> bool:
    """Parts stand in the order of the steps that give them."""
    followers = {target for target, handle in source.targets if handle == ONWARD}
    is_overtaken = any(each.kind == "answer" for each in block.ancestors - source.ancestors)
    are_alternatives = previous not in block.certain and source not in block.certain
    return (
        block in bound_to_follow(followers)
        and source.parent is block.parent
        and source not in flow.answered
        and source is not previous
        and not is_overtaken
        and (not previous or previous in source.ancestors or are_alternatives)
    )


def _stands_alone(before: list[Piece], after: list[Piece]) -> bool:
    """Each part is a paragraph of its own, so no cut may fall within a line or a block of code."""
    opening, closing = (
        "".join(piece if isinstance(piece, str) else "\n" for piece in side) for side in (before, after)
    )
    ends_a_line = re.search(r"(\A|\n|[:：]\**)[ \t]*\Z", opening[-200:]) and not opening.rstrip().endswith('":')
    return bool(ends_a_line and re.match(r"[ \t]*(\r?\n|\Z)", closing)) and opening.count("```") % 2 == 0


def _can_precede(flow: Flow, block: Block, before: list[Piece], source: Block) -> bool:
    """Text before a reply is made when the model starts."""
    read = [piece for piece in before if isinstance(piece, list)]
    is_known = all(piece[0] in ("sys", "env") or flow.blocks.get(piece[0]) in source.ancestors for piece in read)
    is_settled = all(flow.ref(block, piece).group != "state" or piece[0] == "env" for piece in read)
    return _is_blank(before) or (
        is_known and is_settled and source in block.certain and not source.data["error_strategy"]
    )


def _is_blank(pieces: list[Piece]) -> bool:
    return all(isinstance(piece, str) and not piece.strip() for piece in pieces)


def _text(flow: Flow, block: Block, pieces: list[Piece]) -> str:
    text = "".join(piece if isinstance(piece, str) else f"{{{{#{'.'.join(piece)}#}}}}" for piece in pieces)
    return flow.template(block, text.strip("\n"), in_an_answer)
