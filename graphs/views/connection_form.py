"""The form of a model provider or an HTTP service."""

import re
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from graphs.engine.phrases import Failure
from graphs.models import Connection
from graphs.models.fields import seal, unseal
from graphs.providers.connection import BUILTIN, DEFAULT, PROVIDERS
from graphs.views.forms import NamedInTeam

# Providers' manuals show whole addresses, and people copy those.
_ENDPOINT = re.compile(r"/(chat/completions|completions|responses|messages|embeddings|rerank)$")
# Marks a key as one that this form sealed, so that a stored key cannot be passed off as a typed one.
_TYPED = "typed\n"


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

    class Meta:
        model = Connection
        fields = ["name", "base_url", "key", "no_key", "header", "model", "timeout"]
        help_texts = {
            "name": _("Graphs refer to it by this name."),
            "header": _("The header that carries the key. In Authorization, a bare token is sent as Bearer."),
            "model": _("Used where a node names none. Save, and the models are listed."),
        }
        widgets = {"model": forms.TextInput({"list": "models", "autocomplete": "off"})}

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user
        self._key_to_store = ""
        is_service = self.instance.provider == Connection.HTTP
        example = "https://api.example.com" if is_service else "https://api.example.com/v1"
        self.fields["base_url"].widget.attrs["placeholder"] = example
        for name in ("model", "timeout") if is_service else ("header",):
            del self.fields[name]
        if self.instance.sealed_key:
            self.fields["key"].widget.attrs["placeholder"] = _("Leave empty to keep the stored key")
        else:
            del self.fields["no_key"]
        if not self.instance.pk and (provider := PROVIDERS.get(self.instance.provider)):
            self.initial.update(name=self.instance.provider, base_url=provider.base_url)

    def clean_base_url(self) -> str:
        from graphs.providers.outbound import parse_url

        address = self.cleaned_data["base_url"].rstrip("/")
        try:
            url = parse_url(address)
        except Failure as failure:
            raise forms.ValidationError(str(failure)) from None
        if url.user or url.password or url.query_string or urlsplit(address).fragment:
            raise forms.ValidationError(
                _("Leave passwords and parameters out of the address: it is shown to the team.")
            )
        return address if self.instance.provider == Connection.HTTP else _ENDPOINT.sub("", address)

    def clean_header(self) -> str:
        return forms.RegexField(r"^[A-Za-z0-9_-]+$").clean(self.cleaned_data["header"])

    def clean(self) -> None:
        data, row = self.cleaned_data, self.instance
        moved = "base_url" in data and data["base_url"] not in self._same_addresses()
        # A header such as Host can choose another site at the same address.
        redirected = moved or ("header" in data and data["header"] != row.header)
        self._key_to_store = data.get("key") or ("" if data.get("no_key") else self._key_typed_earlier())
        if self._key_to_store or data.get("no_key"):
            row.sealed_key = seal(self._key_to_store)
        elif row.sealed_key and redirected and "key" in data:
            # Or anyone who can edit the connection could send its key to a server of their own.
            self.add_error("key", _("The address or the header has changed, so enter the key again."))
        if redirected:
            row.trusted = self.user.is_superuser and (moved or row.trusted)

    def _same_addresses(self) -> set[str]:
        """The stored address, and the corrections of it that Provod itself makes or offers."""
        stored = self.instance.base_url
        if self.instance.provider == Connection.HTTP:
            return {stored}
        return {stored, f"{stored}/v1", _ENDPOINT.sub("", stored)}

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors and self._key_to_store:
            self.data = {**dict(self.data.items()), "typed_key": seal(_TYPED + self._key_to_store)}
            self.fields["key"].widget.attrs["placeholder"] = _("The key that you typed is kept")

    def _key_typed_earlier(self) -> str:
        with suppress(Failure):
            marked = unseal(self.cleaned_data.get("typed_key", ""), "")
            return marked.removeprefix(_TYPED) if marked.startswith(_TYPED) else ""
        return ""
