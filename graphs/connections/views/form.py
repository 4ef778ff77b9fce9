"""The form of a model provider, a search service or a database, on which those of other connections build."""

import json
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from graphs.connections.views.request_fields import LONGEST, BodyFieldsField, HeadersField, SecretTextarea
from graphs.editing.renames import follow_rename
from graphs.engine.phrases import Failure
from graphs.models import Connection
from graphs.models.fields import seal, unseal
from graphs.pages.forms import NamedInTeam
from graphs.providers.connection import BUILTIN, DEFAULT
from graphs.providers.presets import CHAT_COMPLETIONS, MESSAGES, PROTOCOL_TITLES, PROVIDERS, RESPONSES, accepted_by
from graphs.providers.prices import own_rates
from graphs.providers.web_search import ENGINES
from graphs.tables.addresses import parse_address

KINDS = (*PROVIDERS, *ENGINES, *Connection.TITLES)

# Providers' manuals show whole addresses, and people copy those.
_ENDPOINT = re.compile(r"/(chat/completions|completions|responses|messages|embeddings|rerank)(?=$|\?)")
_PROTOCOL_AT = {"chat/completions": CHAT_COMPLETIONS, "responses": RESPONSES, "messages": MESSAGES}
_RARE = ("prices", "calls_at_once", "protocol", "headers", "no_headers", "body_fields")
# Marks a secret as one that this form sealed, so that a stored one cannot be passed off as typed.
_TYPED = "typed %s\n"


class ConnectionForm(NamedInTeam):
    reserved = (DEFAULT, BUILTIN)
    key = forms.RegexField(
        r"^[ -~]*$",
        label=_("Key"),
        required=False,
        strip=True,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("Stored encrypted, and never shown again."),
        error_messages={"invalid": _("A key has only Latin letters, digits and punctuation.")},
    )
    # Carries a typed key, sealed, past an error in another field.
    typed_key = forms.RegexField(r"^[ -~]*$", required=False, widget=forms.HiddenInput)
    no_key = forms.BooleanField(label=_("It needs no key"), required=False)
    timeout = forms.IntegerField(
        label=_("Timeout, seconds"), min_value=1, max_value=3600, help_text=_("How long the provider may stay silent.")
    )
    calls_at_once = forms.IntegerField(
        label=_("Calls at once"),
        required=False,
        min_value=1,
        max_value=10_000,
        help_text=_("Further calls wait their turn. Empty: it is learnt when the provider answers 429."),
    )
    protocol = forms.ChoiceField(
        label=_("Protocol"),
        required=False,
        choices={"": _("Automatic"), **PROTOCOL_TITLES},
        help_text=_("Automatic is the provider's own, and for any other server Chat Completions."),
    )
    headers = HeadersField(
        label=_("Extra headers"),
        required=False,
        max_length=LONGEST,
        widget=SecretTextarea({"rows": 2, "class": "code", "placeholder": "X-Team: support", "spellcheck": "false"}),
        help_text=_("One on each line, in place of all that are stored. They are encrypted, and never shown again."),
    )
    typed_headers = forms.RegexField(r"^[ -~]*$", required=False, widget=forms.HiddenInput)
    no_headers = forms.BooleanField(label=_("Remove the stored headers"), required=False)
    body_fields = BodyFieldsField(
        label=_("Extra body fields"),
        required=False,
        max_length=LONGEST,
        widget=forms.Textarea({"rows": 3, "class": "code", "placeholder": '{"top_p": 0.9}', "spellcheck": "false"}),
        help_text=_(
            "JSON, added to each chat request. Null removes a field. These fields are visible to the team and "
            "in traces."
        ),
    )
    prices = forms.CharField(
        label=_("Prices"),
        required=False,
        max_length=LONGEST,
        widget=forms.Textarea({"rows": 2, "class": "code", "placeholder": "my-model 0.15 0.60", "spellcheck": "false"}),
        help_text=_(
            "On each line: a model, or * for any, then the dollars per million input tokens, output tokens and, "
            "if that differs, cached input tokens. Other models have their provider's list price."
        ),
    )

    class Meta:
        model = Connection
        fields = ["name", "base_url", "key", "no_key", "model", "timeout", "writable", *_RARE]
        help_texts = {
            "name": _("Graphs refer to it by this name."),
            "writable": _("With this off, the database itself refuses any change."),
            "model": _("Used where a node names none. Save, and the models are listed."),
        }
        widgets = {"model": forms.TextInput({"list": "models", "autocomplete": "off"})}

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        self._old_name = self.instance.name
        self._to_store: dict[str, str] = {}  # the secrets that were typed, by field
        self._fit()
        if self.instance.sealed_key:
            is_password = self.instance.provider in (Connection.SQL, Connection.SMTP)
            kept = _("Empty keeps the stored password") if is_password else _("Empty keeps the stored key")
            self.fields["key"].widget.attrs["placeholder"] = kept
        elif not (self.data.get("key") or self.data.get("typed_key")):  # one that was typed is kept past a refusal
            self.fields.pop("no_key", None)

    def _fit(self) -> None:
        """Leaves the fields that its kind of connection has."""
        if self.instance.provider != Connection.SQL:
            del self.fields["writable"]
        if self.instance.provider == Connection.SQL:
            self._fit_to_database()
        elif engine := ENGINES.get(self.instance.provider):
            self.fields["base_url"].widget.attrs["placeholder"] = engine.example_url
            for name in ("model", "timeout", "typed_headers", *_RARE):
                del self.fields[name]
            if not self.instance.pk:
                self.initial.update(name=self.instance.provider, base_url=engine.base_url)
        else:
            self._fit_to_provider()

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in _RARE if name in self.fields]

    @property
    def shows_rare_fields(self) -> bool:
        return bool(self.instance.sealed_headers) or any(field.errors or field.value() for field in self.rare_fields)

    def _fit_to_database(self) -> None:
        for name in ("model", "timeout", "typed_headers", *_RARE):
            del self.fields[name]
        address = self.fields["base_url"]
        address.widget.attrs["placeholder"] = "postgresql://user@host/name"
        address.help_text = _(
            "PostgreSQL, or mysql://… for MySQL and MariaDB. Use an account that can read only what graphs need."
        )
        self._take_a_password()

    def _take_a_password(self) -> None:
        key = self.fields["key"]
        self.fields["key"] = forms.CharField(
            label=_("Password"), required=False, strip=False, widget=key.widget, help_text=key.help_text
        )
        self.fields["no_key"].label = _("It needs no password")

    def _fit_to_provider(self) -> None:
        row, provider = self.instance, PROVIDERS[self.instance.provider]
        self.fields["base_url"].widget.attrs["placeholder"] = provider.example_url
        if row.provider == "azure":
            self.fields["model"].help_text = _("The name of your deployment.")
        if not row.pk:
            self.initial.update(name=row.provider, base_url=provider.base_url)
        if not row.sealed_headers:
            del self.fields["no_headers"]
            return
        with suppress(Failure):
            kept = _("Leave empty to keep: %(names)s") % {"names": ", ".join(row.headers())}
            self.fields["headers"].widget.attrs["placeholder"] = kept

    def clean_base_url(self) -> str:
        from graphs.providers.outbound import parse_url

        address = self.cleaned_data["base_url"].rstrip("/")
        try:
            if self.instance.provider == Connection.SQL:
                parse_address(address)
                return str(address)
            url = parse_url(address)
        except Failure as failure:
            raise forms.ValidationError(str(failure)) from None
        allowed = set() if self.instance.provider == Connection.HTTP else {"api-version"}  # Azure's older addresses
        if url.user or url.password or set(url.query) - allowed or urlsplit(address).fragment:
            raise forms.ValidationError(
                _("Leave passwords and parameters out of the address: it is shown to the team.")
            )
        if self.instance.provider == "ollama" and url.path in ("/", "/api", "/api/chat"):
            return f"{url.origin()}/v1"  # under which it lists its models and embeds
        return address if self.instance.provider == Connection.HTTP else _ENDPOINT.sub("", address)

    def clean_prices(self) -> str:
        try:
            own_rates(self.cleaned_data["prices"])
        except Failure as failure:
            raise forms.ValidationError(str(failure)) from None
        return self.cleaned_data["prices"]

    def clean_protocol(self) -> str:
        """Left open, it follows from an address that was copied whole."""
        endpoint = _ENDPOINT.search(self.data.get("base_url", "").strip().rstrip("/"))
        shown = _PROTOCOL_AT.get(endpoint[1], "") if endpoint else ""
        automatic = accepted_by(self.instance.provider, self.cleaned_data.get("base_url", ""), "", "").protocol
        return self.cleaned_data["protocol"] or ("" if shown == automatic else shown)

    def clean(self) -> None:
        data, row = self.cleaned_data, self.instance
        moved = "base_url" in data and data["base_url"] not in self._same_addresses()
        has_new_headers = self._take_headers(moved)
        redirected = moved or has_new_headers or self._sends_its_key_elsewhere()
        key = data.get("key") or ("" if data.get("no_key") else self._typed_earlier("key"))
        if key or data.get("no_key"):
            self._to_store["key"] = key
            row.sealed_key = seal(key)
        elif row.sealed_key and redirected and "key" in data:
            # Or anyone who can edit the connection could send its key to a server of their own.
            self.add_error("key", _("The address, a header or a field has changed, so enter the key again."))
        elif row.sealed_key and data.get("writable") and not row.writable and "key" in data:
            self.add_error("key", _("To let queries change data, enter the password again."))
        if redirected:
            row.trusted = self.user.is_superuser and (moved or row.trusted)

    def _sends_its_key_elsewhere(self) -> bool:
        """Like a header, a field that a gateway reads can choose another site at the same address."""
        fields = self.cleaned_data.get("body_fields")
        return bool(fields) and fields != self.instance.body_fields

    def _take_headers(self, moved: bool) -> bool:
        """Returns whether they were replaced. Like the key, stored ones never follow to another address."""
        data, row = self.cleaned_data, self.instance
        typed = json.dumps(data["headers"]) if data.get("headers") else ""
        typed = typed or ("" if data.get("no_headers") else self._typed_earlier("headers"))
        if typed or data.get("no_headers"):
            self._to_store["headers"] = typed
            row.sealed_headers = seal(typed)
        elif row.sealed_headers and moved and "headers" in data:
            self.add_error("headers", _("The address has changed, so enter the headers again."))
        return "headers" in self._to_store

    def _same_addresses(self) -> set[str]:
        """The stored address, and the corrections of it that Provod itself makes or offers."""
        stored = self.instance.base_url
        if self.instance.provider in Connection.TITLES:
            return {stored}
        return {stored, f"{stored}/v1", _ENDPOINT.sub("", stored)}

    async def try_out(self) -> bool:
        """For a valid form. Whether the other side takes it, where that is asked before it is saved."""
        try:
            await self._try_out()
        except Failure as failure:
            self.refuse(str(failure))
        return not self.errors

    async def _try_out(self) -> None:
        """Raises Failure."""

    def refuse(self, sentence: str) -> None:
        self.add_error(None, sentence)
        self._carry_secrets()

    def store(self) -> None:
        """Saves it. Whatever names it follows a new name."""
        row = self.instance
        with transaction.atomic():
            self.save()
            follow_rename(self.user, row.team_id, row.kind, self._old_name, row.name)

    def full_clean(self) -> None:
        super().full_clean()
        if "headers" in self.errors:  # what could not be taken goes back to its author, to be mended
            self.fields["headers"].widget = forms.Textarea(self.fields["headers"].widget.attrs)
        if "key" in self.errors:
            self.fields["key"].widget.attrs.pop("placeholder", None)  # it would say that none is needed
        self._carry_secrets()

    def _carry_secrets(self) -> None:
        for name, secret in self._to_store.items():
            if self.errors and secret:
                self.data = {**dict(self.data.items()), f"typed_{name}": seal(_TYPED % name + secret)}
                kept = (
                    _("The headers that you typed are kept")
                    if name == "headers"
                    else _("The key that you typed is kept")
                )
                self.fields[name].widget.attrs["placeholder"] = kept

    def _typed_earlier(self, name: str) -> str:
        with suppress(Failure):
            marked = unseal(self.cleaned_data.get(f"typed_{name}", ""), "")
            return marked.removeprefix(_TYPED % name) if marked.startswith(_TYPED % name) else ""
        return ""
