from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.file_values import files_in, is_only_files, with_names_for_files
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.mail.recipients import recipients_of
from graphs.nodes.support.mailing import CONNECTION, Addresses, send_once
from graphs.outputs.markdown import as_markdown
from graphs.templating.sources import LineTemplate, Template
from graphs.templating.templates import render


async def run(step: Step) -> Outputs:
    to = await recipients_of(step.settings["to"], step.names)
    subject = await render(step.settings["subject"], step.names)
    if step.settings["body"].strip():
        body = await render(step.settings["body"], step.names)
    else:
        body = "" if is_only_files(step.input) else as_markdown(with_names_for_files(step.input))
    return {"output": await send_once(step, to.mailboxes, subject, body, files_in(step.input))}


NODE = NodeType(
    key="send_mail",
    title=_("Send mail"),
    icon="mail",
    help=_("Sends one mail, at most once, with the files in its input attached. Gives “sent_to” and “refused”."),
    inputs=(Port("input", RV), Port("data", V)),
    outputs=(Port("output", RV),),
    settings=(
        CONNECTION,
        Addresses(
            "to",
            _("Recipients"),
            required=True,
            placeholder="team@example.com, {{ vars.address }}",
            help=_("With commas between them. A value is at most one address."),
        ),
        LineTemplate("subject", _("Subject")),
        Template("body", _("Text"), help=_("Markdown. Empty: its input.")),
    ),
    glance="to",
    run=run,
)
