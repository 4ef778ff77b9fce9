from email import message_from_bytes, policy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.engine.phrases import Failure
from graphs.mail import sending
from graphs.mail.composing import Attached, compose
from graphs.mail.recipients import Mailbox
from graphs.mail.servers import parse_address
from graphs.providers.addresses import Reach
from tests.support.graphs import node
from tests.support.mail import Postbox
from tests.support.provider import tool_call
from tests.support.running import World, constant, plan, run, run_step

AGENT = "start.output>agent.input model.llm>agent.llm mail.extension>agent.extensions agent.output>out.input"


@pytest.fixture
def postbox():
    with Postbox() as started:
        yield started


def world_of(postbox, **changed):
    return World(mail_servers={"office": postbox.server(**changed)})


def mail(kind="send_mail", **settings):
    return node(kind, **{"connection": "office", "to": "ann@example.com"} | settings)


async def test_markdown_goes_as_text_and_as_html_that_loads_nothing(postbox):
    body = "**Привет**, <img src=x> ![a](http://example.com/a.png)\n.\nend"
    step = mail(to="Анна <ann@example.com>; {{ data }}", subject="Отчёт {{ 1 + 1 }}")
    turn = await run_step(step, body, "bob@пример.рф", world_of(postbox))
    [sent], to = postbox.mails, ["ann@example.com", "bob@xn--e1afmkfd.xn--p1ai"]
    assert (turn.value, postbox.envelopes) == ({"sent_to": to, "refused": []}, [to])
    assert (sent["Subject"], sent["From"], sent["To"].addresses[0].display_name) == (
        "Отчёт 2",
        "Digest <bot@example.com>",
        "Анна",
    )
    assert sent.get_body("plain").get_content().splitlines() == body.splitlines()
    assert "<strong>Привет</strong>" in (html := sent.get_body("html").get_content()) and "<img" not in html


async def test_files_in_its_input_are_attached(postbox):
    wires = "rows.data>file.input file.output>mail.input mail.output>out.input"
    nodes = {"rows": constant([{"a": 1}]), "file": node("write_file", name="Итог.json"), "mail": mail()}
    await run(wires, world=world_of(postbox), start=node("entry"), **nodes)
    [file] = postbox.mails[0].iter_attachments()
    assert file.get_filename() == "Итог.json" and b'"a"' in file.get_content()


@pytest.mark.parametrize("to", ["{{ input }}", "{{ input }}@example.com", "{{ input }} <ann@example.com>"])
@pytest.mark.parametrize(
    "value",
    [
        "a@x.com, b@x.com",
        "a@x.com; b",
        "a@x.com\r\nBcc: b@x.com",
        "<b@x.com> a",
        "b%x.com@y.com",
        ["a@x.com", "b@x.com"],
    ],
)
async def test_no_value_adds_a_recipient(postbox, to, value):
    turn = await run_step(mail(to=to), value, world=world_of(postbox))
    assert "is not one mail address" in turn.error and not postbox.mails


@given(
    st.lists(st.sampled_from(["\r", "\n", "\x85", "\u2028", "Bcc: x", "=?utf-8?q?=0D=0ABcc:_x?=", "я" * 40, '"', ","]))
)
def test_no_value_adds_a_header(pieces):
    text, box = "".join(pieces), Mailbox("".join(pieces), "a@example.com")
    sent = message_from_bytes(
        compose(box, [box], text, text, [Attached(text, "text/plain", b"1")]), policy=policy.default
    )
    assert not any("Bcc" in part or part.defects for part in sent.walk())
    assert [each.addr_spec for each in sent["To"].addresses] == ["a@example.com"]


async def test_a_refused_recipient_is_told_of(postbox):
    some = await run_step(mail(to="nobody@example.com, ann@example.com"), world=world_of(postbox))
    assert some.value["refused"] == ["nobody@example.com"] and "550" in some.of("note", in_chat=True)[0]["cause"]
    assert "550: No such user" in (await run_step(mail(to="nobody@example.com"), world=world_of(postbox))).error


async def test_a_lost_connection_is_not_tried_again(postbox):
    postbox.drops = True
    turn = await run_step(mail(), world=world_of(postbox))
    assert "may or may not" in turn.error and len(postbox.mails) == 1


@pytest.mark.parametrize("scheme", ["smtp", "smtp+tls", "smtp+ssl"])
async def test_it_signs_in_to_a_server_that_it_can_verify(scheme, monkeypatch, tmp_path):
    with Postbox(scheme, needs_password=True) as postbox:
        if scheme != "smtp":
            with pytest.raises(Failure, match="certificate"):
                await sending.check(postbox.server())
        postbox.authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        with pytest.raises(Failure, match="password"):
            await sending.check(postbox.server(password="wrong"))
        assert (await run_step(mail(), world=world_of(postbox))).status == "ok" and len(postbox.mails) == 1


async def test_a_private_address_and_a_server_without_the_encryption_are_refused(postbox):
    with pytest.raises(Failure, match="private address"):
        await sending.check(postbox.server(reach=Reach()))
    for scheme in ("smtp+tls", "smtp+ssl"):
        with pytest.raises(Failure, match="Port 465"):
            await sending.check(postbox.server(address=parse_address(f"{scheme}://127.0.0.1:{postbox.port}")))


@pytest.mark.parametrize(
    ("allowed", "chosen", "envelopes"),
    [
        ("ann@example.com", "eve@evil.test", [["ann@example.com"]]),
        (["example.com", "bob@other.test"], "Ann@EXAMPLE.com, bob@other.test", [["Ann@example.com", "bob@other.test"]]),
        ("@example.com", "ann@example.com, eve@evil.test", []),
        ("example.com", "eve@example.com.evil.test", []),
    ],
)
async def test_the_model_writes_only_to_those_who_are_allowed(
    postbox, provider, outbound_closed, allowed, chosen, envelopes
):
    provider.script(tool_call("send_mail", {"to": chosen, "subject": "Hi", "body": "Text"}))
    turn = await run(AGENT, world=world_of(postbox), mail=mail("tool_send_mail", to=allowed))
    assert (turn.status, postbox.envelopes) == ("ok", envelopes)


async def test_a_value_cannot_open_a_domain_to_the_model(postbox, provider, outbound_closed):
    turn = await run(AGENT, "evil.test", world_of(postbox), mail=mail("tool_send_mail", to="{{ message }}"))
    assert "is not one mail address" in turn.error


async def test_the_tool_attaches_a_file_that_another_tool_has_made(postbox, provider, outbound_closed):
    provider.script(tool_call("write_file", {"name": "notes.md", "text": "Hello"}))
    provider.script(tool_call("send_mail", {"body": "See it.", "attach": ["notes.md"]}))
    nodes = {"mail": mail("tool_send_mail", subject="Fixed"), "file": node("tool_write_file")}
    await run(f"{AGENT} file.extension>agent.extensions", world=world_of(postbox), **nodes)
    [sent] = postbox.mails
    assert (sent["Subject"], [each.get_filename() for each in sent.iter_attachments()]) == ("Fixed", ["notes.md"])


@pytest.mark.parametrize(
    ("kind", "to", "is_wrong"),
    [
        ("send_mail", "ann@", True),
        ("send_mail", "\ufdd00\ufdd0", True),
        ("send_mail", "example.com", True),
        ("send_mail", "ann@{{ input }}", False),
        ("tool_send_mail", "example.com, ann@example.org", False),
        ("tool_send_mail", "*.example.com", True),
    ],
)
def test_a_wrong_address_that_is_written_out_is_a_problem_before_any_run(kind, to, is_wrong):
    wires = "start.output>mail.input mail.output>out.input" if kind == "send_mail" else AGENT
    problems = [str(each.message) for each in plan(wires, mail=mail(kind, to=to)).problems]
    assert any("is not one mail address" in each for each in problems) == is_wrong
