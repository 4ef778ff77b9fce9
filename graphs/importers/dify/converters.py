"""The table of Dify's node types, and a whole file's way through it."""

import re

from graphs.engine.phrases import _
from graphs.engine.settings import json_or_text
from graphs.engine.shapes import Malformed
from graphs.importers.data import Data
from graphs.importers.dify import answers, apps, branches, code, http, lists, loops, models, tools, triggers, values
from graphs.importers.dify.blocks import Block, blocks_in, bound_to_follow
from graphs.importers.dify.failures import handle_failure
from graphs.importers.dify.flow import Converter, Flow
from graphs.importers.drawing import ENTRY, MESSAGE, Drawing, NoCounterpart
from graphs.importers.secrets import without_secrets

CONVERTERS: dict[str, Converter] = {
    "start": values.start,
    "trigger-webhook": triggers.webhook,
    "trigger-schedule": triggers.schedule,
    "answer": answers.answer,
    "end": answers.end,
    "llm": models.llm,
    "question-classifier": models.classifier,
    "parameter-extractor": models.extractor,
    "agent": tools.agent,
    "tool": tools.tool,
    "knowledge-retrieval": tools.retrieval,
    "if-else": branches.if_else,
    "variable-aggregator": branches.aggregator,
    "variable-assigner": branches.aggregator,  # its name in the oldest files
    "human-input": branches.human_input,
    "assigner": values.assigner,
    "template-transform": values.template,
    "document-extractor": values.document_extractor,
    "code": code.code,
    "list-operator": lists.list_operator,
    "http-request": http.request,
    "iteration": loops.iteration,
    "iteration-start": loops.pass_start,
    "loop": loops.loop,
    "loop-start": loops.pass_start,
    "loop-end": loops.loop_end,
}
_WAYS_IN = ("start", "trigger-webhook", "trigger-schedule")
_EXTRAS = ("suggested_questions_after_answer", "speech_to_text", "text_to_speech", "more_like_this", "annotation_reply")


def draw(file: Data) -> Drawing:
    file = Data(without_secrets(file.value))
    mode = file["app"]["mode"].text
    workflow = apps.as_workflow(mode, file["model_config"]) if file["model_config"] else file["workflow"] or file
    blocks, drawing = blocks_in(workflow["graph"]), Drawing(file["app"]["name"].text)
    if not blocks:
        raise Malformed("it has no nodes")
    has_answer = any(block.kind == "answer" for block in blocks.values())
    flow = Flow(drawing, blocks, _convert, is_a_chat=has_answer and mode not in ("workflow", "completion"))
    values.declare_variables(flow, workflow)
    first = _first_of(list(blocks.values()))
    first.key = ENTRY if first.kind in _WAYS_IN else ""
    always_run = bound_to_follow({first})
    ends = [block for block in blocks.values() if block.kind == "end" and block in always_run]
    flow.joined_ends = ends if len(ends) > 1 else []
    flow.draw_within(None, first, [] if first.key else [MESSAGE])
    answers.join_ends(flow)
    for block in blocks.values():
        if block.outlets is None and block.kind != "note":  # in the body of a loop that could not be read
            flow.mark(block, _("The loop around it was not carried over."))
    drawing.cards[ENTRY].settings |= {
        "form": not flow.is_a_chat,
        "description": " ".join(file["app"]["description"].text.split()),
    }
    _draw_features(drawing, workflow["features"])
    _draw_notes(drawing, list(blocks.values()))
    return drawing


def _convert(flow: Flow, block: Block) -> None:
    if block.kind.startswith("trigger-") and block.key != ENTRY:
        raise NoCounterpart(_("In Provod a trigger is not a node. Add one under Triggers, and read its message."))
    if block.kind not in CONVERTERS or (block.kind == "start" and block.key != ENTRY):
        raise NoCounterpart(_("A node of the type %(name)s has no counterpart.", name=block.kind))
    CONVERTERS[block.kind](flow, block)
    handle_failure(flow, block)


def _first_of(blocks: list[Block]) -> Block:
    roots = [block for block in blocks if not (block.parent or block.sources) and block.kind != "note"]
    if not (
        first := min(
            roots,
            key=lambda block: (block.kind != "start", block.kind not in _WAYS_IN, not block.targets),
            default=None,
        )
    ):
        raise Malformed("it has no start")
    return first


def _draw_features(drawing: Drawing, features: Data) -> None:
    greeting = features["opening_statement"].text
    suggestions = [" ".join(text.split()) for text in features["suggested_questions"].texts if text.strip()]
    drawing.cards[ENTRY].settings |= {"greeting": greeting, "suggestions": suggestions}
    if re.search(r"\{\{\w+\}\}|\]\(|\*\*|<\w+[ >]", greeting):
        drawing.changed(ENTRY, _("The greeting is shown as plain text, and reads no variables."))
    if features["sensitive_word_avoidance"]["enabled"]:
        drawing.missing(ENTRY, _("Moderation was not carried over. The example “Guard beside the model” does that."))
    if extras := [name for name in _EXTRAS if features[name]["enabled"]]:
        drawing.changed(ENTRY, _("These features of the chat page were left out: %(names)s.", names=", ".join(extras)))


def _draw_notes(drawing: Drawing, blocks: list[Block]) -> None:
    """A card has no room for a description, so one note holds them all."""
    for block in (block for block in blocks if block.kind == "note"):
        written = json_or_text(block.data["text"].text)
        text = _plain_text(Data(written)["root"]) if isinstance(written, dict) else block.data["text"].text
        drawing.add("note", "", block.place, text=text.strip())
    if described := [f"{each.title}: {each.data['desc'].text.strip()}" for each in blocks if each.data["desc"]]:
        x, y = min((block.place for block in blocks if block.place), default=(0, 0))
        drawing.add("note", _("Descriptions"), (x - 520, y), text="\n\n".join(described))


def _plain_text(rich: Data) -> str:
    inner = rich["text"].text + "".join(map(_plain_text, rich["children"]))
    forms = {"paragraph": "%s\n", "listitem": "- %s\n", "linebreak": "%s\n"}
    return (
        f"{inner} ({rich['url'].text})"
        if rich["url"] and rich["url"].text != inner
        else forms.get(rich["type"].text, "%s") % inner
    )
