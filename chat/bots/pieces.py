"""What a messenger should show of a run, as it stands: its answer, its files and its questions. Sections stay out."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from chat.bots.asking import Answers, Prompt, prompts_so_far
from chat.bots.markup import as_written, blocks_of
from chat.bots.splitting import Size, messages_of
from chat.journal import stored_transcript
from chat.journal.transcript import Item, Transcript
from chat.models import Run
from chat.origins import SLACK
from chat.runs.result import result_of
from graphs.engine.phrases import Phrase, _
from graphs.engine.settings import json_or_text
from graphs.engine.values import as_text
from graphs.inputs.files import File
from graphs.messengers.interface import Block, Button, Content, Span
from graphs.outputs.markdown import as_markdown

MOST_MESSAGES = 30  # of one stretch of an answer, which a messenger takes a minute or more to accept
ANSWER = "answer"  # begins the keys of an answer's text


class Piece(NamedTuple):
    """One message. Its key stays the same as the run goes on."""

    key: str
    content: Content | None = None
    file: File | None = None
    is_growing: bool = False


@dataclass(frozen=True)
class Layout:
    run: Run
    limit: Size
    is_in_a_group: bool
    already_said: Container[str] = ()  # remarks that are not to be repeated

    def pieces_of(self, transcript: Transcript, answers: Answers) -> list[Piece]:
        pieces = []
        if self.run.number == 1 and self.run.reviewable:
            pieces += self.remark("kept", _("This conversation is kept, and those who run this bot may read it."))
        stretch: list[Item] = []  # the items since the last question
        after = ""
        for item in transcript.in_order():
            if item.kind == "approval":
                pieces += [*self._answer(stretch, after), *self._question(item, answers)]
                stretch, after = [], item.id
            elif item.kind in ("answer", "files"):
                stretch.append(item)
        pieces += [*self._answer(stretch, after), *self._ending(transcript)]
        return list({piece.key: piece for piece in pieces}.values())

    def remark(self, key: str, *sentences: Phrase | str) -> list[Piece]:
        return self._cut(key, as_written("\n".join(map(str, sentences)), "italic"))

    def _cut(self, key: str, blocks: list[Block], buttons: tuple[Button, ...] = ()) -> list[Piece]:
        messages = messages_of(blocks, self.limit)
        if len(messages) > MOST_MESSAGES and key.startswith(ANSWER):  # nobody approves what they have not been shown
            messages[MOST_MESSAGES - 1 :] = [as_written(str(_("The rest is too long for a messenger.")), "italic")]
        return [
            Piece(f"{key} {place}", Content(each, buttons if place == len(messages) - 1 else ()))
            for place, each in enumerate(messages)
        ]

    def _answer(self, items: list[Item], after: str) -> Iterator[Piece]:
        parts = [item for item in items if item.kind == "answer" and not item.only_names_files]
        blocks = [block for part in parts for block in self._blocks_of(part)]
        pieces = self._cut(f"{ANSWER} {after}", blocks)
        is_growing = not all(part.done for part in parts)
        yield from (piece._replace(is_growing=is_growing and piece is pieces[-1]) for piece in pieces)
        if not is_growing:  # so that they come after the text
            yield from (Piece(f"file {file['id']}", file=file) for item in items for file in item.files)

    def _blocks_of(self, part: Item) -> list[Block]:
        if self.run.kind == Run.Kind.NOTICE:
            return as_written(part.text, "italic")
        blocks = blocks_of(as_markdown(json_or_text(part.text), is_literal=True) if part.is_json else part.text)
        return blocks + (as_written(str(_("Cut short")), "italic") if part.cut else [])

    def _question(self, item: Item, answers: Answers) -> Iterator[Piece]:
        for place, prompt in enumerate(prompts_so_far(item, answers)):
            given = answers.get(item.id, {}).get(prompt.field["name"]) if prompt.field else None
            is_open = not item.done and given is None
            blocks = [*(_asked(item) if not place else ()), *_label(prompt), *self._standing(prompt, given, is_open)]
            yield from self._cut(prompt.key, blocks or as_written("?"), prompt.buttons(self.run.pk) if is_open else ())

    def _standing(self, prompt: Prompt, given: str | None, is_open: bool) -> list[Block]:
        question, field = prompt.question, prompt.field
        said: Phrase | str = ""
        if is_open and field and field["type"] == "choice" and not any(value for _label, value in prompt.choices):
            said = ", ".join(map(as_text, field["options"]))
        elif is_open and field and self.is_in_a_group and field["type"] not in ("choice", "boolean"):
            is_slack = self.run.conversation.origin == SLACK.key
            said = _("Mention the bot in your answer.") if is_slack else _("Answer by a reply to this message.")
        elif given is not None and any(value for _label, value in prompt.choices):
            said = f"→ {prompt.label_of(given)}"
        elif question.cut and given is None:
            said = _("Not answered")
        elif question.sign_in_link:
            outcome = _("Signed in.") if question.approved else _("Not signed in.")
            said = outcome if question.done else _("Then send here the code that the page shows.")
        elif question.done and not field:
            said = _("Approved") if question.approved else _("Rejected")
        return as_written(str(said), "italic")

    def _ending(self, transcript: Transcript) -> list[Piece]:
        if not transcript.finished or self.run.kind:
            return []
        result = result_of(transcript, shows_errors=False)
        empty = str(_("The answer is empty."))
        sentences = [each for each in result.remarks if not (each == empty and transcript.files)]
        sentences = [each for each in sentences if each not in self.already_said]
        if result.error:
            sentences.insert(0, f"{result.error} {_('Reference:')} {self.run.reference}")
        elif result.status == "stopped":
            sentences.insert(0, str(_("Stopped.")))
        return self.remark("ending", *sentences)


def remarks_on_earlier_files(run: Run) -> list[str]:
    """Each turn remarks again on a file that the history holds and that cannot be read. Here it would be a message."""
    earlier = run.conversation.runs.filter(number__lt=run.number, kind=Run.Kind.GRAPH)
    names = {file["name"] for files in earlier.values_list("files", flat=True) for file in files}
    names -= {file["name"] for file in run.files}
    last = earlier.filter(status="ok").values_list("reply", flat=True).last() if names else None
    said = stored_transcript.read(last).remarks.causes if last else ()
    return [remark for remark in said if any(name in remark for name in names)]


def _asked(question: Item) -> list[Block]:
    """What is approved is shown as it is written, and never as Markdown."""
    if question.is_ask:
        return blocks_of(question.arguments) + as_written(question.form.get("fault", "") if question.form else "")
    if question.sign_in_link and not question.done:
        return [*as_written(question.arguments), Block([Span(question.sign_in_link, url=question.sign_in_link)])]
    if not question.title:
        return as_written(question.arguments)
    heading = as_written(str(_("May the assistant call “%(name)s”?", name=question.title)), "bold")
    return [*heading, Block([Span(question.arguments.encode(errors="replace").decode())], "code")]


def _label(prompt: Prompt) -> list[Block]:
    """A question with no fields of its own has one, named `text`, whose label says nothing."""
    field, form = prompt.field, prompt.question.form
    if not (field and form) or (len(form["fields"]) == 1 and field["name"] == "text"):
        return []
    return as_written(field["label"] or field["name"], "bold")
