"""From pasting a token to taking a conversation over, with a real server that is killed on the way."""

import pytest
from playwright.sync_api import expect

from tests.support.graphs import CHAT, document, node
from tests.support.messengers import STAND_INS
from tests.support.provider import Pause
from tests.support.server import until

SENDERS = range(1, 7)


def has(messenger, chat, text):
    return until(lambda: text in messenger.texts(chat), 60)


def connect(page, graph, messenger):
    page.goto(f"/graphs/{graph}/publication/")
    page.get_by_role("link", name=messenger.kind.title()).click()
    page.get_by_text("More settings").click()
    page.get_by_label("Address").fill(messenger.address)
    page.get_by_label("Bot token").fill("1:wrong")
    if messenger.kind == "slack":
        page.get_by_label("App-level token").fill(messenger.tokens["app_token"])
    page.get_by_role("button", name="Connect").click()
    expect(page.get_by_role("alert")).to_contain_text("does not know this token")
    page.get_by_label("Bot token").fill(messenger.tokens["key"])
    page.get_by_role("button", name="Connect").click()
    expect(page.locator("#bots")).to_contain_text("Connected")


@pytest.mark.slow
@pytest.mark.parametrize("kind", STAND_INS)
def test_six_people_write_across_a_kill_and_one_is_taken_over(new_site, visit, provider, kind, request):
    site = new_site(PROVOD_ALLOWED_NETWORKS="127.0.0.1")
    request.addfinalizer(site.close)
    graph, rest = site.publish(document(f"{CHAT} past.data>reply.history")), Pause()
    provider.respond = lambda body: [
        "You said",
        rest,
        "".join(f" {each['content']}" for each in body["messages"] if each["role"] == "user"),
    ]
    (ada := visit(site.url)).sign_in("ada")
    page = ada.page
    with STAND_INS[kind]() as messenger:
        connect(page, graph, messenger)
        for sender in SENDERS:
            messenger.say(sender, "May I?")
            page.locator(".stranger", has_text=f"Person {sender}").get_by_role("button", name="Let in").click()
            has(messenger, sender, "You have been let in. Send your message again.")

        for sender in SENDERS:
            messenger.say(sender, f"a{sender}")
            messenger.say(sender, f"b{sender}")
        until(lambda: all(any("You said" in each for each in messenger.glimpses[str(it)]) for it in SENDERS), 60)
        site.server.kill()
        site.server.wait()
        for sender in SENDERS:
            messenger.say(sender, f"c{sender}")
        site.serve(port=site.server.port)
        rest.set()
        for sender in SENDERS:
            answers = [
                f"You said a{sender}",
                f"You said a{sender} b{sender}",
                f"You said a{sender} b{sender} c{sender}",
            ]
            has(messenger, sender, answers[-1])
            # One whose first words were on their way at the kill stays as they were.
            assert [each for each in messenger.texts(sender) if each.startswith("You said a")] == answers

        page.goto(f"/graphs/{graph}/activity/")
        page.get_by_role("link", name="c1", exact=True).click()
        page.get_by_role("button", name="Take over").click()
        page.get_by_role("textbox", name="Message").fill("This is Ada")
        page.keyboard.press("Enter")
        has(messenger, 1, "This is Ada")
        page.get_by_role("textbox", name="Message").fill("Half typed")
        messenger.say(1, "d1")
        expect(page.locator("#said .question").last).to_have_text("d1")
        expect(page.get_by_role("textbox", name="Message")).to_have_value("Half typed")
        page.get_by_role("button", name="Send and hand back").click()
        has(messenger, 1, "The assistant is back.")
        messenger.say(1, "e1")
        has(messenger, 1, "You said a1 b1 c1 [No new message.] d1 e1")
        assert "This is Ada" in str(provider.requests[-1]) and messenger.violations == []


@pytest.mark.slow
def test_a_visitor_calls_a_person_who_answers_from_the_inbox(site, user, visit):
    graph = site.publish(document("start.output>call.input call.output>out.input", "Help desk", call=node("hand_over")))
    user.page.goto(f"/graphs/{graph}/publication/")
    user.page.get_by_role("button", name="Make a public link").click()
    guest = visit(site.url).page
    guest.goto(user.page.locator("#public").get_by_role("link", name="Open").get_attribute("href"))
    guest.locator("#composer textarea").fill("Is anybody there?")
    guest.keyboard.press("Enter")
    expect(guest.locator("#turns")).to_contain_text("The team has been called")
    user.page.goto("/inbox/")
    user.page.locator(".paused", has_text="Help desk").get_by_role("button", name="Take over").click()
    (box := user.page.get_by_role("textbox", name="Message")).fill("Yes, I am.")
    user.context.set_offline(True)
    user.page.keyboard.press("Enter")
    expect(user.page.get_by_text("Check your connection").first).to_be_visible()
    user.context.set_offline(False)
    user.page.get_by_role("button", name="Send", exact=True).dblclick()
    expect(guest.locator(".by-editor")).to_have_text(["A person from the team Yes, I am."], use_inner_text=True)
    guest.locator("#composer textarea").fill("Good")
    guest.keyboard.press("Enter")
    expect(user.page.locator("#said .question").last).to_have_text("Good")
    expect(box).to_have_value("")

    held = []
    user.page.route(user.page.url, lambda route: held.append(route), times=1)
    box.fill("First line\nSecond line")
    box.press("Enter")
    box.press_sequentially("Typed meanwhile")
    until(lambda: user.page.wait_for_timeout(10) or held)[0].continue_()
    expect(box).to_have_value("Typed meanwhile")
    box.clear()
    user.page.get_by_role("button", name="Hand back").click()
    expect(user.page.locator("#standing")).to_contain_text("The assistant has the conversation")
    box.fill("Too late")
    user.page.locator("#takeover").evaluate("form => form.requestSubmit()")  # as from a page that has not yet heard
    expect(user.page.locator("#fault")).to_contain_text("It was not sent")
    expect(box).to_have_value("Too late")
    guest.reload()
    expect(guest.locator(".turn").last).to_contain_text("The assistant is back.")

    other = user.context.new_page()
    other.goto(f"/graphs/{graph}/publication/")
    other.get_by_label("Keep conversations for review").click()
    expect(user.page.locator("#standing")).to_contain_text("no longer open to you")
    expect(user.page.locator("#acts button")).to_have_count(0)
    expect(box).to_have_value("Too late")
