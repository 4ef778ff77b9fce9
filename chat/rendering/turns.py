"""A turn of a conversation, and its pieces, as HTML."""

from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from chat.journal import stored_transcript
from chat.journal.transcript import Item, Transcript
from chat.models import Run
from chat.origins import PUBLIC, origin_of
from chat.rendering import markdown, values
from chat.runs.result import result_of
from chat.traces.visibility import Visibility
from graphs.inputs.fields import labelled


def item_context(item: Item) -> dict[str, Any]:
    return {
        "item": item,
        "html": mark_safe(_html_of(item)),
        "answers": labelled(item.form["fields"], item.typed) if item.form else [],
        "template": f"chat/{'approval' if item.kind == 'approval' else 'item'}.html",
    }


def _html_of(item: Item) -> str:
    """An unfinished part starts empty: its text follows as tokens and blocks. What is approved is never rendered."""
    if item.is_ask:
        return markdown.render(item.arguments)
    if not (item.is_part and item.done and item.text) or item.only_names_files:
        return ""
    # A part is drawn as it ends, and again with each state of its turn.
    if not item.html:
        item.html, item.is_table = values.render(item.text) if item.is_json else (markdown.render(item.text), False)
    return item.html


def visibility_in_chat(run: Run) -> Visibility | None:
    """For whoever is chatting, if their chat would show the tool calls of graphs that the run calls."""
    reader = run.called and origin_of(run.conversation).shows_workings and run.conversation.user
    return Visibility.of(run, reader) if reader else None


def transcript_of(run: Run, visible: Visibility | None) -> Transcript:
    """As much of the stored message as its origin is shown."""
    transcript = stored_transcript.read(run.reply)
    if not origin_of(run.conversation).shows_workings:
        transcript.make_discreet()
    return visible.transcript(transcript) if visible else transcript


def turn_context(run: Run, transcript: Transcript | None = None) -> dict[str, Any]:
    transcript = transcript or transcript_of(run, visibility_in_chat(run))
    items = [item_context(item) for item in transcript.in_order()]
    result = result_of(transcript, shows_errors=not transcript.discreet)
    context = {"run": run, "transcript": transcript, "result": result, "items": items, "discreet": transcript.discreet}
    return context | {"table_url": _table_url(run) if transcript.finished else ""}


def _table_url(run: Run) -> str:
    """The start of the address of its tables. A visitor's holds their key, which is the conversation's id."""
    needs_key = origin_of(run.conversation) is PUBLIC
    return (
        f"{settings.FORCE_SCRIPT_NAME or ''}/runs/{run.pk}/table/?" + f"conversation={run.conversation_id}&" * needs_key
    )


def render_turn(run: Run, transcript: Transcript) -> str:
    return render_to_string("chat/turn.html", {"turn": turn_context(run, transcript)})


def render_item(item: Item) -> str:
    entry = item_context(item)
    return render_to_string(entry["template"], {"entry": entry})


def render_waiting(transcript: Transcript) -> str:
    return render_to_string("chat/waiting.html", {"transcript": transcript})
