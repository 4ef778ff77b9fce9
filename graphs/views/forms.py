"""The forms of the team's and the administrator's pages."""

import json
import shlex
from ipaddress import ip_network
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from graphs.engine.phrases import Failure
from graphs.models import AllowedNetwork, Connection, KnowledgeBase, LocalMcpServer
from graphs.models.fields import seal
from graphs.providers.connection import BUILTIN, DEFAULT, PROVIDERS, server_connection
from graphs.services import names_of


class NamedInTeam(forms.ModelForm):
    reserved: tuple[str, ...] = ()

    def clean_name(self) -> str:
        name, row = self.cleaned_data["name"], self.instance
        if name in self.reserved or type(row).objects.filter(team=row.team_id, name=name).exclude(pk=row.pk).exists():
            raise forms.ValidationError(_("This name is taken."))
        return name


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
        for name in ("model", "timeout") if self.instance.provider == Connection.HTTP else ("header",):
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
        return address

    def clean_header(self) -> str:
        return forms.RegexField(r"^[A-Za-z0-9_-]+$").clean(self.cleaned_data["header"])

    def clean(self) -> None:
        data, row = self.cleaned_data, self.instance
        moved = "base_url" in data and data["base_url"] != row.base_url
        # A header such as Host can choose another site at the same address.
        redirected = moved or ("header" in data and data["header"] != row.header)
        if data.get("key") or data.get("no_key"):
            row.sealed_key = seal(data.get("key", ""))
        elif row.sealed_key and redirected and "key" in data:
            # Or anyone who can edit the connection could send its key to a server of their own.
            self.add_error("key", _("The address or the header has changed, so enter the key again."))
        if redirected:
            row.trusted = self.user.is_superuser and (moved or row.trusted)

    @transaction.atomic
    def save(self, commit: bool = True) -> Connection:
        if self.instance.pk:  # a knowledge base cannot be given another connection, so it follows a new name
            bases = self.instance.team.knowledge_bases.filter(connection=self.initial["name"])
            bases.update(connection=self.instance.name)
        return super().save(commit)


class KnowledgeForm(NamedInTeam):
    connection = forms.ChoiceField(
        label=_("Connection"), help_text=_("“builtin” reads English, on this server, with no key.")
    )

    class Meta:
        model = KnowledgeBase
        fields = ["name", "connection", "model"]
        help_texts = {"model": _("Empty: the connection's own. It cannot be changed later.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = names_of("connection", self.instance.team_id, None)
        self.fields["connection"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        self.initial["connection"] = BUILTIN
        if not self.instance.team.knowledge_bases.exists():
            self.initial["name"] = "Documents"  # the name that the example graph searches

    def clean_model(self) -> str:
        connection = server_connection(self.cleaned_data.get("connection", ""))
        if self.cleaned_data["model"] and connection and connection.is_builtin:
            raise forms.ValidationError(_("This connection has only one embedding model. Leave this empty."))
        return self.cleaned_data["model"]


class NetworkForm(forms.ModelForm):
    class Meta:
        model = AllowedNetwork
        fields = ["network"]
        widgets = {"network": forms.TextInput({"placeholder": "10.1.0.0/16"})}

    def clean_network(self) -> str:
        try:
            return str(ip_network(self.cleaned_data["network"], strict=False))
        except ValueError:
            raise forms.ValidationError(_("Give an address or a network, such as 10.1.0.0/16.")) from None


class LocalMcpServerForm(forms.ModelForm):
    environment = forms.CharField(
        label=_("Environment"),
        required=False,
        widget=forms.Textarea({"rows": 2, "placeholder": "API_KEY=…"}),
        help_text=_("Stored encrypted, and never shown again."),
    )

    class Meta:
        model = LocalMcpServer
        fields = ["name", "command"]

    def clean_command(self) -> str:
        try:
            shlex.split(self.cleaned_data["command"])
        except ValueError:
            raise forms.ValidationError(_("A quotation mark is not closed.")) from None
        return self.cleaned_data["command"]

    def clean_environment(self) -> str:
        pairs = [line.strip().partition("=") for line in self.cleaned_data["environment"].splitlines() if line.strip()]
        if not all(name and sign for name, sign, _value in pairs):
            raise forms.ValidationError(_("Write one NAME=value on each line."))
        self.instance.sealed_environment = seal(
            json.dumps({name.strip(): value.strip() for name, _sign, value in pairs})
        )
        return ""
