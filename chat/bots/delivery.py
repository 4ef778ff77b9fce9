"""Makes a messenger show what it should of one `Outgoing`, and notes each message as it goes.

So a process that takes over edits the same messages, and sends again only one that was on its way.
"""

import asyncio
import hashlib
import time
from contextlib import aclosing, suppress
from zlib import crc32

from chat import runs
from chat.attachments.store import StoredFiles
from chat.bots.asking import Answers
from chat.bots.markup import as_written
from chat.bots.pieces import ANSWER, Layout, Piece, remarks_on_earlier_files
from chat.bots.splitting import Size, messages_of
from chat.journal import stored_transcript
from chat.journal.transcript import Transcript
from chat.models import Outgoing, Run
from chat.runs.following import WAKING_SECONDS
from chat.runs.questions import transcript_so_far
from chat.runs.takeovers import note_as_undelivered
from chat.triggers.firing import note_refusal
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.infra.database import in_database, in_transaction, retrying
from graphs.messengers.interface import Content, Gone, Messenger, Place, Refused, Span

LOOK_SECONDS = 0.2
TYPING_SECONDS = 4.5  # the sign lasts for five
DRAFT_SECONDS = 20  # a draft lasts for thirty

_GROWING = [Span(" …")]


class Delivery:
    def __init__(self, messenger: Messenger, row: Outgoing) -> None:
        self._messenger, self._row, self._place = messenger, row, Place.of(row.place)
        self._stored = Outgoing.objects.filter(pk=row.pk)
        self._limit = Size(messenger.most_chars - 2, messenger.most_marks)
        self._drafted_at = self._typed_at = 0.0  # 0: it shows no draft, or has shown no sign

    async def go_on(self) -> None:
        """Returns once its run has changed from running, or has nothing more to show. Raises Failure."""
        if not (run := self._row.run):
            messages = messages_of(as_written(self._row.text), self._limit)
            await self._show([Piece(str(place), Content(each)) for place, each in enumerate(messages)])
            await in_transaction(self._stored.delete)
        elif run.status == Run.RUNNING:
            await self._follow(run)
            await asyncio.sleep(WAKING_SECONDS)  # one that has been woken may not have been claimed yet
        else:
            await self._settle(run)

    async def _follow(self, run: Run) -> None:
        transcript, has_grown, looked_at = Transcript(), False, 0.0
        async with aclosing(runs.follow(run.pk, lambda: LOOK_SECONDS)) as batches:
            async for events, is_snapshot in batches:
                transcript = Transcript() if is_snapshot else transcript
                kinds = {item.kind for item in map(transcript.apply, events) if item}
                if transcript.status != Run.RUNNING:
                    return
                now = time.monotonic()
                has_grown |= bool(kinds & {"answer", "files"}) or now - DRAFT_SECONDS > self._drafted_at > 0
                # A question may be open while another branch runs on.
                is_answered = now - looked_at > 1 and await self._has_new_answers(transcript)
                looked_at = now if now - looked_at > 1 else looked_at
                if "approval" in kinds or is_answered or (has_grown and self._messenger.may_grow(self._place)):
                    has_grown, self._drafted_at = False, 0
                    await self._show(await self._pieces(run, transcript))
                elif now - self._typed_at > TYPING_SECONDS and not (has_grown or self._drafted_at > 0):
                    self._typed_at = now
                    with suppress(Failure):
                        await self._messenger.show_typing(self._place)

    async def _has_new_answers(self, transcript: Transcript) -> bool:
        if not any(item.is_ask and not item.done for item in transcript.items.values()):
            return False
        before, self._row.answers = self._row.answers, await in_database(self._stored_answers) or {}
        return before != self._row.answers

    async def _settle(self, run: Run) -> None:
        is_waiting = run.status == Run.WAITING
        transcript = await in_database(transcript_so_far, run) if is_waiting else stored_transcript.read(run.reply)
        pieces = await self._pieces(run, transcript)
        await self._show([piece._replace(is_growing=False) for piece in pieces])
        for key in self._row.sent.keys() - {piece.key for piece in pieces}:
            if key.startswith(ANSWER) and (message := self._row.sent[key][0]):  # it was taken back, or has moved
                with suppress(Refused):
                    await self._messenger.delete(self._place, message)
                await self._note(key, "", "")
        await (in_transaction(self._rest, run) if is_waiting else in_transaction(self._stored.delete))

    def _rest(self, run: Run) -> None:
        if self._stored.select_for_update().values_list("answers", flat=True).first() == self._row.answers:
            self._stored.update(waits_at=run.attempt)

    def _stored_answers(self) -> Answers | None:
        return self._stored.values_list("answers", flat=True).first()

    async def _pieces(self, run: Run, transcript: Transcript) -> list[Piece]:
        said = (
            await in_database(remarks_on_earlier_files, run)
            if transcript.finished and transcript.remarks.causes
            else ()
        )
        layout = Layout(run, self._limit, self._place.is_group, said)
        return await in_thread(layout.pieces_of, transcript, self._row.answers)

    async def _show(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            digest = hashlib.sha256(ascii(piece).encode()).hexdigest()[:16]
            message, shown = self._row.sent.get(piece.key, ("", ""))
            if digest == shown or (piece.is_growing and not message and await self._drafted(piece)):
                continue
            try:
                message = await (self._send_file(piece) if piece.file else self._send_text(piece, message))
            except Refused as refusal:
                await in_transaction(self._note_refusal, refusal)
            await self._note(piece.key, message, digest)

    async def _drafted(self, piece: Piece) -> bool:
        assert piece.content
        number = crc32(f"{self._row.pk} {piece.key}".encode()) // 2 or 1
        with suppress(Refused):
            if await self._messenger.draft(self._place, number, piece.content):
                self._drafted_at = time.monotonic()
                return True
        return False

    async def _send_text(self, piece: Piece, message: str) -> str:
        """A messenger refuses a whole message for one link that it dislikes, so the last try has bare addresses."""
        assert piece.content
        *earlier, last = piece.content.blocks
        content = piece.content._replace(
            blocks=[*earlier, last._replace(spans=last.spans + _GROWING * piece.is_growing)]
        )
        try:
            return await self._put(content, message)
        except Refused:
            bare = [block._replace(spans=list(map(_without_its_link, block.spans))) for block in content.blocks]
            if bare == content.blocks:
                raise
            if len(messages_of(bare, Size(self._messenger.most_chars, self._limit.marks))) > 1:
                bare = [block._replace(spans=[Span(*span[:2]) for span in block.spans]) for block in content.blocks]
            return await self._put(content._replace(blocks=bare), message)

    async def _put(self, content: Content, message: str) -> str:
        if message:
            with suppress(Gone):
                await self._messenger.edit(self._place, message, content)
                return message
        return await self._messenger.send(self._place, content, self._row.reply_to)

    async def _send_file(self, piece: Piece) -> str:
        assert piece.file and self._row.run
        name = piece.file["name"]
        try:
            if not (content := await StoredFiles.of(self._row.run.conversation).content(piece.file)):
                raise Refused(_("It is empty, or no longer there."))
            await self._messenger.send_file(self._place, name, piece.file["type"], content)
        except Refused as refusal:
            sentence = _("“%(name)s” could not be sent. %(cause)s", name=name, cause=refusal.sentence)
            await self._messenger.send(self._place, Content(as_written(str(sentence), "italic")))
        return ""

    async def _note(self, key: str, message: str, digest: str) -> None:
        self._row.sent[key] = [message, digest]
        await retrying(in_transaction, lambda: self._stored.update(sent=self._row.sent))

    def _note_refusal(self, refusal: Refused) -> None:
        note_refusal(self._row.bot.trigger, refusal)
        if turn := Run.objects.filter(outgoing=self._row, kind=Run.Kind.EDITOR).first():
            note_as_undelivered(turn, str(refusal))


def _without_its_link(span: Span) -> Span:
    return Span(span.text if span.url in ("", span.text) else f"{span.text} ({span.url})", span.styles)
