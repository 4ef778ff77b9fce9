"""The form in which `Run.reply` stores a finished message.

Every release must read what every earlier one wrote. So a key here is never renamed, whatever becomes of the field
that it fills, and a new key is left out where it has its default.
"""

from typing import Any

from chat.journal.transcript import Item, Transcript
from graphs.engine.remarks import Remarks

Stored = dict[str, Any]


def write(transcript: Transcript) -> Stored:
    causes = transcript.remarks.causes
    rare: Stored = {"remarks": list(causes), "causes": {text: cause for text, cause in causes.items() if cause}}
    rare |= {"failed_loops": sorted(transcript.failed_loops), "acted_after_them": transcript.acted_after_them}
    return {
        "items": [_write_item(item) for item in transcript.in_order()],
        "input_tokens": transcript.input_tokens,
        "output_tokens": transcript.output_tokens,
        "starter": transcript.starter,
        "status": transcript.status,
        "error": transcript.error,
        "reached_exit": transcript.reached_exit,
        "ms": transcript.ms,
        **{key: value for key, value in rare.items() if value},
    } | ({} if isinstance(transcript.value, str | None) else {"value": transcript.value})


def read(stored: Stored) -> Transcript:
    if not stored:  # the run has not ended
        return Transcript()
    answers = [item["pieces"] for item in stored["items"] if item["kind"] == "answer" and not item["cut"]]
    return Transcript(
        value=stored.get("value", "".join(answers[0]) if len(answers) == 1 else None),  # a text is not stored twice
        items={item["id"]: _read_item(item) for item in stored["items"]},
        input_tokens=stored["input_tokens"],
        output_tokens=stored["output_tokens"],
        starter=stored["starter"],
        status=stored["status"],
        error=stored["error"],
        reached_exit=stored["reached_exit"],
        remarks=Remarks(dict.fromkeys(stored.get("remarks", ()), "") | stored.get("causes", {})),
        failed_loops=set(stored.get("failed_loops", ())),
        acted_after_them=stored.get("acted_after_them", False),
        ms=stored["ms"],
    )


def _write_item(item: Item) -> Stored:
    rare: Stored = {"is_json": item.is_json, "form": item.form, "typed": item.typed, "rejected": item.rejected}
    rare["files"] = item.files
    return {
        "id": item.id,
        "kind": item.kind,
        "title": item.title,
        "order": item.order,
        "pieces": [item.text],
        "cut": item.cut,
        "arguments": item.arguments,
        "approved": item.approved,
        "ms": item.ms,
    } | {key: value for key, value in rare.items() if value}


def _read_item(stored: Stored) -> Item:
    return Item(
        id=stored["id"],
        kind=stored["kind"],
        title=stored["title"],
        order=stored["order"],
        pieces=list(stored["pieces"]),
        done=True,
        cut=stored["cut"],
        arguments=stored["arguments"],
        approved=stored["approved"],
        form=stored.get("form"),
        typed=stored.get("typed", {}),
        rejected=stored.get("rejected", False),
        files=stored.get("files", []),
        is_json=stored.get("is_json", False),
        ms=stored["ms"],
    )
