"""The forms of the team's and the administrator's pages."""

import json
import shlex
from ipaddress import ip_network
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from graphs.editing.dependents import published_naming
from graphs.models import AllowedNetwork, FormerName, KnowledgeBase, LocalMcpServer
from graphs.models.fields import seal
from graphs.providers.builtin import EMBEDDING_MODELS
from graphs.providers.connection import BUILTIN, server_connection
from graphs.teams.lookup import names_of


class NamedInTeam(forms.ModelForm):
    """The form of something that graphs refer to by its name."""

    reserved: tuple[str, ...] = ()
    seen = forms.JSONField(required=False, widget=forms.HiddenInput)  # the stored values, when the page was opened

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._stored = dict(self.initial) if self.instance.pk else {}
        self.initial["seen"] = self._stored

    def clean_seen(self) -> None:
        """An older page must not quietly undo what a colleague has saved."""
        seen = self.cleaned_data["seen"] if isinstance(self.cleaned_data["seen"], dict) else {}
        shown = {name: value for name, value in self._stored.items() if name in self.fields}
        changed = [f"{self.fields[name].label}: {now}" for name, now in shown.items() if seen.get(name, now) != now]
        if changed:
            self.data = {**dict(self.data.items()), "seen": json.dumps(self._stored)}
            sentence = _(
                "This has changed since the page was opened. %(values)s. Save again to put yours in its place."
            )
            self.add_error(None, sentence % {"values": "; ".join(changed)})

    def clean_name(self) -> str:
        name, row = self.cleaned_data["name"], self.instance
        if name in self.reserved or type(row).objects.filter(team=row.team_id, name=name).exclude(pk=row.pk).exists():
            raise forms.ValidationError(_("This name is taken."))
        if now := self._published_under(name):
            sentence = _(
                "A published graph still knows “%(now)s” by this name. Publish it again, or take another name."
            )
            raise forms.ValidationError(sentence % {"now": now})
        return name

    def _published_under(self, name: str) -> str:
        """What published graphs still mean by this former name. They must not quietly switch to something else."""
        row = self.instance
        others = type(row).objects.filter(team=row.team_id).exclude(pk=row.pk).values("name")
        former = FormerName.objects.filter(team=row.team_id, kind=row.kind, name=name, now__in=others).first()
        return former.now if former and published_naming(row.team_id, row.kind, {name}) else ""


class KnowledgeForm(NamedInTeam):
    connection = forms.ChoiceField(
        label=_("Connection"), help_text=_("“builtin” reads 50 languages, on this server, with no key.")
    )
    passage_chars = forms.IntegerField(
        label=_("Size of a passage, characters"), min_value=200, max_value=8_000, required=False
    )

    class Meta:
        model = KnowledgeBase
        fields = ["name", "connection", "model", "passage_chars"]
        help_texts = {"model": _("Empty: the connection's own.")}
        widgets = {"model": forms.TextInput({"list": "models", "autocomplete": "off"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        base = self.instance
        names = names_of("connection", base.team_id, None)
        self.fields["connection"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        if base.pk and self.is_bound and "connection" not in self.data:  # a page of 0.1.0 sends only the name
            del self.fields["connection"], self.fields["model"]
        if not base.pk:
            self.initial["connection"] = BUILTIN
            del self.fields["passage_chars"]
        if not base.team.knowledge_bases.exists():
            self.initial["name"] = "Documents"  # the name that the example graph searches

    def clean_model(self) -> str:
        model, name = self.cleaned_data["model"], self.cleaned_data.get("connection", "")
        connection = server_connection(name)
        is_builtin = bool(connection and connection.is_builtin)
        if not model or is_builtin == (model in EMBEDDING_MODELS):
            return model
        if model == self.instance.model and name != self.instance.connection:  # left from the connection before
            return ""
        if is_builtin:
            raise forms.ValidationError(_("This connection has only its own embedding models. Leave this empty."))
        return model

    def clean_passage_chars(self) -> int:
        return self.cleaned_data["passage_chars"] or self.instance.passage_chars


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
