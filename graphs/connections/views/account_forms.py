"""The forms of a mail server and of a bot. Each is tried out before it is saved."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from graphs.connections.views.form import ConnectionForm
from graphs.connections.views.service_form import ServiceForm
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.mail.recipients import mailbox_in
from graphs.mail.servers import parse_address
from graphs.messengers.interface import USUAL_ADDRESSES, Identity, identity_of
from graphs.models import Connection
from graphs.models.fields import seal


class _AccountForm(ConnectionForm):
    def _keep_only(self, *names: str) -> None:
        self.fields = {name: self.fields[name] for name in ("seen", "name", "typed_key", *names)}


class MailForm(_AccountForm):
    class Meta(ConnectionForm.Meta):
        fields = [*ConnectionForm.Meta.fields, "sender"]

    def _fit(self) -> None:
        self._keep_only("base_url", "key", "no_key", "sender")
        self._take_a_password()
        address, sender = self.fields["base_url"], self.fields["sender"]
        address.widget.attrs["placeholder"] = "smtp+tls://user@smtp.example.com:587"
        address.help_text = _("For port 465, smtp+ssl://. With no user in it, the sender's address signs in.")
        sender.widget.attrs["placeholder"], sender.required = "Support <support@example.com>", True
        if not self.instance.pk:
            self.initial["name"] = "mail"

    def clean_base_url(self) -> str:
        return _checked(parse_address, self.cleaned_data["base_url"])

    def clean_sender(self) -> str:
        return _checked(mailbox_in, self.cleaned_data["sender"])

    async def _try_out(self) -> None:
        from graphs.mail import sending

        await sending.check(await in_database(self.instance.for_mail))


class MessengerForm(_AccountForm):
    app_token = forms.RegexField(
        r"^[!-~]*$",
        label=_("App-level token"),
        required=False,
        strip=True,
        widget=forms.PasswordInput({"autocomplete": "new-password", "placeholder": "xapp-…"}),
    )
    typed_app_token = forms.RegexField(r"^[ -~]*$", required=False, widget=forms.HiddenInput)
    identity: Identity  # once it has been tried out

    def _fit(self) -> None:
        row = self.instance
        is_slack = row.provider == Connection.SLACK
        self._keep_only("key", *(("app_token", "typed_app_token") if is_slack else ()), "base_url")
        self.fields["key"].label = _("Bot token")
        self.fields["key"].widget.attrs["placeholder"] = "xoxb-…" if is_slack else "123456:ABC…"
        if row.sealed_app_token:
            self.fields["app_token"].widget.attrs["placeholder"] = _("Empty keeps the stored key")
        if not row.pk:
            self.initial.update(name=row.provider, base_url=USUAL_ADDRESSES[row.provider])

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        return [self["base_url"]]

    @property
    def shows_rare_fields(self) -> bool:
        return self["base_url"].value() != USUAL_ADDRESSES[self.instance.provider]

    def clean_key(self) -> str:
        """Telegram's goes into each address."""
        if any(sign in self.cleaned_data["key"] for sign in " /?#%"):
            raise forms.ValidationError(_("Paste the token alone, with nothing around it."))
        return str(self.cleaned_data["key"])

    def clean(self) -> None:
        data, row = self.cleaned_data, self.instance
        has_moved = data.get("base_url", row.base_url) != row.base_url
        super().clean()
        if "key" in data and not row.sealed_key:
            self.add_error("key", _("It must be filled in."))
        if "app_token" not in data:
            return
        if token := data["app_token"] or self._typed_earlier("app_token"):
            self._to_store["app_token"], row.sealed_app_token = token, seal(token)
        elif has_moved or not row.sealed_app_token:
            self.add_error("app_token", _("It must be filled in."))

    async def _try_out(self) -> None:
        self.identity = await identity_of(await in_database(self.instance.for_messages))


def form_of(connection: Connection, user: User, data: Mapping[str, Any] | None = None) -> ConnectionForm:
    kinds: dict[str, type[ConnectionForm]] = {Connection.SMTP: MailForm} | dict.fromkeys(
        Connection.MESSENGERS, MessengerForm
    )
    kinds |= dict.fromkeys(Connection.SERVICES, ServiceForm)
    return kinds.get(connection.provider, ConnectionForm)(data, instance=connection, user=user)


def _checked(read: Any, text: str) -> str:
    try:
        read(text)
    except Failure as failure:
        raise forms.ValidationError(str(failure)) from None
    return text
