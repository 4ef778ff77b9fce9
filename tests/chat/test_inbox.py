import re
from smtplib import SMTPRecipientsRefused

import pytest
from django.contrib.auth.models import User
from django.core.mail.backends.locmem import EmailBackend
from django.test import Client

from chat.inbox import mail
from chat.models import Run
from graphs.infra.database import in_database
from graphs.models import Graph, MemberRole, Publication
from tests.support.graphs import node
from tests.support.programs import Program
from tests.support.sockets import eventually

ASKS = "start.output>a.input a.output>out.input"
AGE = node("ask", fields=[{"name": "age", "type": "number"}, {"name": "city", "type": "text"}])


@pytest.fixture
def people(ada, settings):
    """A signed-in client for each member of Ada's team."""
    settings.MAIL_CONFIGURED, settings.PUBLIC_URL = True, "http://localhost"
    settings.CSRF_TRUSTED_ORIGINS = [settings.PUBLIC_URL]
    clients = {"ada": Client()}
    clients["ada"].force_login(ada)
    for role in (MemberRole.EDITOR, MemberRole.VIEWER):
        name = role.name.lower()
        user = User.objects.create_user(name, f"{name}@example.com")
        ada.home_team.memberships.create(user=user, role=role)
        clients[name] = Client()
        clients[name].force_login(user)
    return clients


async def counts(people):
    return {name: (await in_database(client.get, "/inbox/count/")).text for name, client in people.items()}


async def triggered(program, message="A private matter"):
    route = await program.deploy(ASKS, a=AGE)
    url = (await program.do(f"{route}/triggers", kind="webhook"))["url"]
    return (await Program().post(f"{url}?wait=1", content=message)).json()


async def test_a_triggers_question_goes_to_the_editors_and_a_programs_to_its_user(program, people):
    await triggered(program)
    await program.do(f"{await program.deploy(ASKS, a=AGE)}/runs", message="Mine", wait=True)
    assert await counts(people) == {"ada": "2", "editor": "1", "viewer": "0"}


async def test_an_answer_that_does_not_fit_is_kept_and_the_first_good_one_stands(program, people):
    run = await triggered(program)

    def answer(name, age):
        typed = {"question": run["asks"][0]["id"], "field-age": age, "field-city": "Oslo"}
        return people[name].post(f"/inbox/{run['id']}/answer/", typed, follow=True).text

    refused = await in_database(answer, "editor", "old")
    assert "“age” must be a number" in refused and re.search(r'name="field-city" value="Oslo"', refused)
    assert "has your answer" in await in_database(answer, "editor", "41")
    assert "has approved or answered it" in await in_database(answer, "ada", "7")
    assert (await program.ended(run["id"]))["value"] == {"age": 41, "city": "Oslo"}


async def test_a_question_goes_by_the_published_name_and_not_the_drafts(program, people, mailoutbox):
    route = await program.deploy(ASKS, a=AGE)
    await Graph.objects.aupdate(name="Layoffs")
    run = await program.do(f"{route}/runs", message="Mine", wait=True)
    await Program().post((await program.do(f"{route}/triggers", kind="webhook"))["url"], content="Theirs")
    await eventually(lambda: mailoutbox)
    typed = {"question": run["asks"][0]["id"], "field-age": "41", "field-city": "Oslo"}
    answered = await in_database(people["ada"].post, f"/inbox/{run['id']}/answer/", typed, follow=True)
    assert "“Test” has your answer" in answered.text and "Layoffs" not in answered.text
    assert mailoutbox[0].subject == "“Test” waits for your answer"
    await Publication.objects.all().adelete()
    unpublished = (await in_database(people["ada"].get, "/inbox/")).text
    assert "Test" in unpublished and "Layoffs" not in unpublished


async def test_mail_tells_those_who_may_answer_and_holds_none_of_the_text(program, people, mailoutbox, monkeypatch):
    send, failures = EmailBackend.send_messages, [OSError("The mail server is away")]

    def send_at_the_second_try(backend, mails):
        if failures:
            raise failures.pop()
        return send(backend, mails)

    monkeypatch.setattr(EmailBackend, "send_messages", send_at_the_second_try)
    monkeypatch.setattr(mail, "RETRY_MINUTES", (0.001,))
    await triggered(program)
    await eventually(lambda: mailoutbox)
    [sent] = mailoutbox
    assert (sent.to, sent.subject) == (["editor@example.com"], "“Test” waits for your answer")
    assert "http://localhost/inbox/" in sent.body and "private" not in sent.body
    assert await Run.objects.filter(status=Run.WAITING).aexists()


async def test_one_bad_address_costs_the_others_no_mail_and_brings_them_no_second(
    program, people, mailoutbox, monkeypatch
):
    send, tries = EmailBackend.send_messages, []

    def refuse_ada(backend, mails):
        if mails[0].to == ["gone@example.com"]:
            tries.append(450 if not tries else 550)
            raise SMTPRecipientsRefused({"gone@example.com": (tries[-1], b"No")})
        return send(backend, mails)

    await User.objects.filter(username="ada").aupdate(email="gone@example.com")
    monkeypatch.setattr(EmailBackend, "send_messages", refuse_ada)
    monkeypatch.setattr(mail, "RETRY_MINUTES", (0.001,) * 3)
    await triggered(program)
    await eventually(lambda: len(tries) == 2)
    assert [sent.to for sent in mailoutbox] == [["editor@example.com"]]
