"""Ask, Approval and a tool's permission, as buttons and replies."""

from copy import copy

import pytest

from chat.models import BotPerson, Run
from tests.support.graphs import node
from tests.support.messengers.stand_in import GROUP
from tests.support.messengers.waiting import heard, stored
from tests.support.provider import tool_call
from tests.support.running import text
from tests.support.sockets import eventually

ASKING = "start.output>ask.input ask.output>a.input a.output>out.input"
APPROVING = "start.output>ok.input ok.approved>out.input ok.rejected>no.input no.output>out.input"
WITH_A_TOOL = "start.output>agent.input model.llm>agent.llm calc.extension>agent.extensions agent.output>out.input"
CALCULATOR = node("tool_calculator", needs_approval=True)


async def offered(messenger, chat, label):
    await eventually(lambda: any(label in each.buttons for each in messenger.messages(chat)))
    return copy(next(each for each in messenger.messages(chat) if label in each.buttons))  # as on a stale screen


async def test_a_question_is_answered_field_by_field(bot, messenger):
    fields = [
        {"name": "guests", "label": "Guests", "type": "number", "required": True},
        {"name": "room", "type": "choice", "options": ["Hall", "Garden"], "required": True},
        {"name": "cake", "type": "boolean"},
        {"name": "note", "type": "text"},
    ]
    await bot(ASKING, ask=node("ask", question="Book it?", fields=fields), a=text("{{ input.values() | join('/') }}"))
    messenger.say(1, "hi")
    await heard(messenger, 1, "Guests")
    messenger.say(1, "many")
    await heard(messenger, 1, "must be a number")
    messenger.say(1, "4")
    messenger.press(1, await offered(messenger, 1, "Garden"), "Garden")
    await offered(messenger, 1, "Yes")
    messenger.say(1, "yes")
    messenger.press(1, await offered(messenger, 1, "Skip"), "Skip")
    await heard(messenger, 1, "4/Garden/true/")
    assert not messenger.with_buttons(1) and await Run.objects.acount() == 1


async def test_in_a_group_only_whoever_wrote_can_answer_and_the_others_wait(bot, messenger):
    await bot(ASKING, ask=node("ask", question="Name for {{ input }}?"), a=text("{{ message }}={{ input }}"))
    messenger.say(1, "a", group=True)
    await heard(messenger, GROUP, "Name for a?")
    messenger.say(2, "b", group=True)
    await heard(messenger, GROUP, "waits until")
    messenger.say(1, "Ann", group=True)
    await heard(messenger, GROUP, "Name for b?")
    assert "a=Ann" in messenger.texts(GROUP)
    messenger.say(1, f"{messenger.sign}new", group=True)
    await heard(messenger, GROUP, "Not answered")


@pytest.mark.parametrize(("label", "answer"), [("Approve", "hi"), ("Reject", "refused")])
async def test_an_approval_takes_one_press_of_the_right_person(bot, messenger, label, answer):
    await bot(APPROVING, ok=node("approval"), no=text("refused"))
    messenger.say(1, "*hi*", group=True)
    question = await offered(messenger, GROUP, label)
    assert question.text == "*hi*"
    for sender in (3, 2, 1, 1):
        messenger.press(sender, question, label)
    await eventually(lambda: answer in messenger.texts(GROUP) and len(messenger.alerts) == 3)
    assert ["closed" in messenger.alerts[0], "somebody else" in messenger.alerts[1]] == [True, True]
    assert "not open" in messenger.alerts[2] and not messenger.with_buttons(GROUP)


async def test_somebody_who_is_let_in_permits_a_tool(bot, messenger, provider):
    await bot(WITH_A_TOOL, calc=CALCULATOR)
    provider.script(tool_call("calculator", {"expression": "6 * 7"}))
    messenger.say(1, "sum")
    question = await offered(messenger, 1, "Approve")
    assert "6 * 7" in question.text
    messenger.press(1, question, "Approve")
    await heard(messenger, 1, "tool said: 42")


async def test_a_stranger_never_does(bot, messenger, provider):
    made = await bot(WITH_A_TOOL, "anyone", calc=CALCULATOR)
    provider.respond = lambda body: [tool_call("calculator", {"expression": "6 * 7"})]
    messenger.say(1, "sum")
    await heard(messenger, 1, "Something went wrong")
    assert not messenger.with_buttons(1)
    person = await BotPerson.objects.acreate(bot_id=made["id"], key=messenger.id_of(1), is_let_in=True)
    messenger.say(1, "sum")
    question = await offered(messenger, 1, "Approve")
    await stored(Run.objects.filter(status=Run.WAITING))
    await person.adelete()
    messenger.press(1, question, "Approve")
    await eventually(lambda: messenger.alerts)
    assert "let in" in messenger.alerts[0] and await Run.objects.filter(status=Run.WAITING).aexists()


async def test_a_message_is_no_answer_to_a_question_that_has_not_been_shown(bot, messenger):
    await bot(ASKING, ask=node("ask", question="Name?"), a=text("{{ message }}={{ input }}"))
    messenger.trouble("send", 429, 429)
    messenger.say(1, "a")
    await stored(Run.objects.filter(status=Run.WAITING))
    messenger.say(1, "hello?")
    await heard(messenger, 1, "Name?")
    await stored(Run.objects.filter(question="hello?"))
    messenger.say(1, "Ann")
    await heard(messenger, 1, "a=Ann")
