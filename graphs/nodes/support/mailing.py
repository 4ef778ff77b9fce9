"""What the mail step and the mail tool share."""

from dataclasses import dataclass

from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure, _
from graphs.engine.settings import Reference
from graphs.engine.step import Step
from graphs.engine.values import Value
from graphs.inputs.files import File, content_of
from graphs.mail.recipients import Mailbox, check_written_out, mailbox_in
from graphs.nodes.support.services import services_of
from graphs.templating.sources import LineTemplate

ATTACHED_BYTES = 18_000_000  # 25 MB in Base64, which is what most servers take

CONNECTION = Reference("connection", _("Mail server"), to="mail", required=True)


@dataclass(frozen=True)
class Addresses(LineTemplate):
    """A graph file may give them as a list."""

    takes_domains = False

    def check_kind(self, value: Value) -> None:
        super().check_kind(value)
        if value.strip() and "{" not in value:
            check_written_out(value, self.takes_domains)

    def clean(self, stored: Value) -> Value:
        return super().clean(_joined(stored))

    def to_form(self, stored: Value) -> Value:
        return super().to_form(_joined(stored))


class AddressesOrDomains(Addresses):
    takes_domains = True


def _joined(stored: Value) -> Value:
    return ", ".join(stored) if isinstance(stored, list) and all(isinstance(each, str) for each in stored) else stored


async def send_once(step: Step, to: list[Mailbox], subject: str, body: str, files: list[File]) -> Value:
    """Gives who has got it, and who was refused. Whatever can fail without sending is done first."""
    from graphs.mail import composing, sending

    services, files = services_of(step), list({file["id"]: file for file in files}.values())
    to = list({each.address.lower(): each for each in to}.values())
    server = await services.mail_server(step.settings["connection"])
    if sum(file["size"] for file in files) > ATTACHED_BYTES:
        raise Failure(_("A mail's files may have %(limit)s MB in all.", limit=ATTACHED_BYTES // 10**6))
    attached = [
        composing.Attached(each["name"], each["type"], await content_of(services.files, each)) for each in files
    ]
    mail = await in_thread(composing.compose, mailbox_in(server.sender), to, subject, body, attached)

    async def send() -> Value:
        refused = await sending.send(server, [each.address for each in to], mail)
        if refused:
            text = _(
                "The mail server refused %(count)s of the recipients. The others have the mail.", count=len(refused)
            )
            step.note(text, in_chat=True, cause="; ".join(f"{address}: {why}" for address, why in refused.items()))
        return {"sent_to": [each.address for each in to if each.address not in refused], "refused": list(refused)}

    return await step.once(send, effect=True)
