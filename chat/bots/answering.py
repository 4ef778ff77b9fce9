"""Takes a press or a message as the answer to a run's question. Only the writer of the run's message can give one."""

from uuid import UUID

from django.db.models import QuerySet

from chat import runs
from chat.access import Grant
from chat.bots.asking import APPROVE, Prompt, prompts_so_far
from chat.journal.transcript import Transcript
from chat.models import Outgoing, Run, wake_bot
from chat.runs.following import events_so_far
from chat.runs.questions import open_questions
from chat.runs.sign_ins import sender_to
from graphs.connections import sign_ins
from graphs.engine.phrases import Failure, Phrase, _
from graphs.inputs.fields import filled, from_page
from graphs.messengers.interface import Arrival


def take_press(grant: Grant, press: Arrival) -> None:
    """Raises Failure."""
    try:
        run_id, key, place = press.button.split()
        row = _outgoing(grant).filter(run=UUID(run_id)).first()
        prompt = next(each for each in open_prompts(row) if each.key == key)
        value = prompt.choices[int(place)][1]
    except (ValueError, IndexError, StopIteration):
        raise Failure(_("That question is not open. It may have been answered already.")) from None
    assert row and row.run
    if row.run.writer["id"] != press.sender:
        raise Failure(_("This question is for somebody else."))
    if prompt.question.title and grant.is_a_visitors:
        raise Failure(_("Only somebody who has been let in can permit a tool."))
    _answer(row, prompt, value)


def take_message(grant: Grant, message: Arrival) -> bool:
    """Whether it was the answer to a question that its sender has been shown. Raises Failure if it does not fit."""
    row = current(grant, message)
    if not (row and row.run and row.run.writer["id"] == message.sender):
        return False
    shown = [each for each in open_prompts(row) if each.field and row.sent.get(f"{each.key} 0", [""])[0]]
    if shown and (message.files or not message.text):
        raise Failure(_("This question takes its answer as text."))
    if shown:
        _answer(row, shown[0], shown[0].value_of(message.text))
    return bool(shown)


def take_code(grant: Grant, message: Arrival, sign: str) -> Phrase | str:
    """What to say, if it is the code of a sign-in."""
    assert grant.trigger
    if message.place.is_group or not (code := sign_ins.code_in(message.text)):
        return ""
    if sign_ins.confirm(sender_to(grant.trigger.pk, message.sender), code):
        return _("You have signed in. %(sign)ssignout undoes that.", sign=sign)
    is_awaited = any(each.question.sign_in_link for each in open_prompts(current(grant, message)))
    if is_awaited:
        return _("That code is wrong, or has expired. Open the link again.")
    return ""


def current(grant: Grant, message: Arrival) -> Outgoing | None:
    """That of the run which is under way in the message's chat."""
    return _outgoing(grant).filter(run__conversation__thread=message.place.key).order_by("pk").first()


def open_prompts(row: Outgoing | None) -> list[Prompt]:
    if not (row and row.run):
        return []
    transcript = Transcript.of(events_so_far(row.run.pk))
    return [list(prompts_so_far(item, row.answers))[-1] for item in open_questions(row.run, transcript)]


def _outgoing(grant: Grant) -> QuerySet[Outgoing]:
    assert grant.trigger
    under_way = {"run__status__in": Run.UNFINISHED, "run__stop_requested": False}
    return Outgoing.objects.filter(bot=grant.trigger.pk, **under_way).select_related("run")


def _answer(row: Outgoing, prompt: Prompt, value: str) -> None:
    assert row.run
    question = prompt.question
    if not (prompt.field and question.form):
        return runs.answer_question(row.run, question.id, value == APPROVE, {})
    filled([prompt.field], from_page([prompt.field], {prompt.field["name"]: value} if value else {}))
    typed = row.answers.get(question.id, {}) | {prompt.field["name"]: value}
    if len(typed) == len(question.form["fields"]):
        runs.answer_question(row.run, question.id, True, typed)
    Outgoing.objects.filter(pk=row.pk).update(answers=row.answers | {question.id: typed}, waits_at=-1)
    return wake_bot(row.bot_id)
