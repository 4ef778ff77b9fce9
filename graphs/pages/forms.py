"""What the forms of connections, knowledge bases and triggers share."""

import json
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from graphs.editing.dependents import published_naming
from graphs.models import FormerName


class NoticesChanges(forms.Form):
    """An older page must not quietly undo what a colleague has saved."""

    seen = forms.JSONField(required=False, widget=forms.HiddenInput)  # the stored values, when the page was opened

    def watch(self, stored: dict[str, Any]) -> None:
        self.initial["seen"] = self._stored = stored

    def label_of(self, name: str) -> object:
        """None for a value that the form does not set."""
        return self.fields[name].label if name in self.fields else None

    def _described(self, name: str, value: Any) -> str:
        field = self.fields.get(name)
        choices = field.choices if isinstance(field, forms.ChoiceField) else ()
        shown = next((label for key, label in choices if key == value), value)  # type: ignore[union-attr]
        if isinstance(shown, bool):
            shown = _("Yes") if shown else _("No")
        return f"{self.label_of(name)}: {'—' if shown in ('', None) else shown}"

    def clean_seen(self) -> None:
        seen = self.cleaned_data["seen"] if isinstance(self.cleaned_data["seen"], dict) else {}
        shown = {name: value for name, value in self._stored.items() if self.label_of(name)}
        changed = [self._described(name, now) for name, now in shown.items() if seen.get(name, now) != now]
        if changed:
            self.data = {**dict(self.data.items()), "seen": json.dumps(self._stored)}
            sentence = _(
                "This has changed since the page was opened. %(values)s. Save again to put yours in its place."
            )
            self.add_error(None, sentence % {"values": "; ".join(changed)})


class NamedInTeam(NoticesChanges, forms.ModelForm):
    """The form of something that graphs refer to by its name."""

    reserved: tuple[str, ...] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.watch(dict(self.initial) if self.instance.pk else {})

    def clean_name(self) -> str:
        name, row = self.cleaned_data["name"], self.instance
        if name in self.reserved or type(row).objects.filter(team=row.team_id, name=name).exclude(pk=row.pk).exists():
            raise forms.ValidationError(_("This name is taken."))
        if now := self._published_under(name):
            sentence = _(
                "A published graph still refers to “%(now)s” by this name. Publish that graph again, or choose "
                "another name."
            )
            raise forms.ValidationError(sentence % {"now": now})
        return name

    def _published_under(self, name: str) -> str:
        """What published graphs still mean by this former name. They must not quietly switch to something else."""
        row = self.instance
        others = type(row).objects.filter(team=row.team_id).exclude(pk=row.pk).values("name")
        former = FormerName.objects.filter(team=row.team_id, kind=row.kind, name=name, now__in=others).first()
        return former.now if former and published_naming(row.team_id, row.kind, {name}) else ""
