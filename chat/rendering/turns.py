"""A turn of a conversation, and its pieces, as HTML."""

from typing import Any

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from chat.journal import stored_transcript
from chat.journal.transcript import Item, Transcript
from chat.models import Run
from chat.origins import origin_of
from chat.rendering import markdown, values


def item_context(item: Item) -> dict[str, Any]:
    """An unfinished part starts empty: its text follows as tokens and blocks."""
    text = (
        item.arguments
        if item.kind == "approval" and not item.title
        else item.text
        if item.is_part and item.done
        else ""
    )
    render = values.render if item.is_json else markdown.render
    html = render(text) if text else ""
    return {
        "item": item,
        "html": mark_safe(html),
        "template": f"chat/{'approval' if item.kind == 'approval' else 'item'}.html",
    }


def transcript_of(run: Run) -> Transcript:
    """As much of the stored message as its origin is shown."""
    transcript = stored_transcript.read(run.reply)
    if not origin_of(run.conversation).shows_workings:
        transcript.make_discreet()
    return transcript


def turn_context(run: Run, transcript: Transcript | None = None) -> dict[str, Any]:
    transcript = transcript or transcript_of(run)
    items = [item_context(item) for item in transcript.in_order()]
    return {"run": run, "transcript": transcript, "items": items, "discreet": transcript.discreet}


def render_turn(run: Run, transcript: Transcript) -> str:
    return render_to_string("chat/turn.html", {"turn": turn_context(run, transcript)})


def render_item(item: Item) -> str:
    entry = item_context(item)
    return render_to_string(entry["template"], {"entry": entry})


def render_waiting(transcript: Transcript) -> str:
    return render_to_string("chat/waiting.html", {"transcript": transcript})
