"""The form of a knowledge base."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from graphs.lookup import names_of
from graphs.models import KnowledgeBase
from graphs.pages.forms import NamedInTeam
from graphs.providers.builtin import EMBEDDING_MODELS
from graphs.providers.connection import BUILTIN, server_connection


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
