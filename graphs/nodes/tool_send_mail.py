import re

from graphs.engine.declaration import NodeType, Role
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.mail.recipients import MOST_RECIPIENTS, Mailbox, Recipients, mailbox_in, recipients_of
from graphs.nodes.support.mailing import CONNECTION, AddressesOrDomains, send_once
from graphs.nodes.support.tools import (
    DESCRIPTION,
    EXTENSION_OUT,
    Arguments,
    Tool,
    files_named,
    refuse_missing,
    schema_of,
)
from graphs.templating.sources import LineTemplate, Template
from graphs.templating.templates import render

_WRITTEN = {"subject": "One line.", "body": "The mail's text, in Markdown."}
_ATTACH = {
    "name": "attach",
    "type": "array",
    "description": "The names of files to attach: those that came with this message, or that were made for it.",
    "required": False,
}


async def resolve(step: Step) -> list[Tool]:
    allowed = await recipients_of(step.settings["to"], step.names, takes_domains=True)
    fixed = {name: await render(step.settings[name], step.names) for name in _WRITTEN if step.settings[name].strip()}
    listed = ", ".join([*(each.address for each in allowed.mailboxes), *(f"*@{each}" for each in allowed.domains)])
    asked = {"to": f"Addresses, with commas between them. Only these are allowed: {listed}."} if allowed.domains else {}
    asked |= {name: text for name, text in _WRITTEN.items() if name not in fixed}

    async def call(arguments: Arguments) -> Value:
        refuse_missing(name for name in asked if not arguments.get(name))
        texts = {name: as_text(arguments.get(name)) for name in _WRITTEN} | fixed
        to = _chosen(arguments["to"], allowed) if allowed.domains else allowed.mailboxes
        return await send_once(
            step, to, texts["subject"], texts["body"], files_named(step, arguments.get("attach") or [], step.run.files)
        )

    rows = [{"name": name, "type": "string", "description": text, "required": True} for name, text in asked.items()]
    usual = "Sends a mail." if allowed.domains else f"Sends a mail to {listed}, and can send to nobody else."
    shown = ({} if allowed.domains else {"to": listed}) | fixed
    description = step.settings["description"] or usual
    return [Tool("send_mail", description, schema_of([*rows, _ATTACH]), call, gives_data=False, fixed=shown)]


def _chosen(given: Value, allowed: Recipients) -> list[Mailbox]:
    pieces = map(as_text, given) if isinstance(given, list) else re.split("[,;]", as_text(given))
    chosen = [mailbox_in(piece) for piece in pieces if piece.strip()]
    if refused := [each.address for each in chosen if not allowed.allow(each)]:
        raise Failure(f"Nothing was sent. This tool may not write to {', '.join(refused[:5])}.")
    if not 0 < len(chosen) <= MOST_RECIPIENTS:
        raise Failure(f"A mail has from 1 to {MOST_RECIPIENTS} recipients.")
    return chosen


NODE = NodeType(
    key="tool_send_mail",
    title=_("Mail tool"),
    icon="mail",
    role=Role.CONFIG,
    help=_("Lets an agent send mail, to fixed recipients or within the domains that you allow."),
    outputs=EXTENSION_OUT,
    settings=(
        CONNECTION,
        AddressesOrDomains(
            "to",
            _("Recipients"),
            required=True,
            placeholder="team@example.com",
            help=_(
                "Addresses, which all get each mail. With a domain, such as example.com, the model chooses among them."
            ),
        ),
        LineTemplate("subject", _("Subject"), help=_("Empty: the model writes it.")),
        Template("body", _("Text"), help=_("Empty: the model writes it.")),
        DESCRIPTION,
    ),
    settings_when_added={"needs_approval": True},
    glance="to",
    run=resolve,
)
