"""Makes and changes triggers, for the page and the API alike."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from chat.models import TITLE_CHARS, Trigger
from chat.runs.submitting import check_message
from chat.triggers import cron
from graphs.editing.drafts import draft_at, draft_of
from graphs.engine import limits
from graphs.engine.phrases import Failure
from graphs.engine.plan import Plan
from graphs.engine.values import Value
from graphs.models import Graph, Publication
from graphs.models.fields import one_line, seal, storable

TRIGGERS_PER_GRAPH = 50
KEY_CHARS = 500
CRON_CHARS = 200


def plan_to_run(graph: Graph) -> Plan:
    """What a trigger would run now, or once the graph is published."""
    published = Publication.objects.filter(graph=graph).first()
    return (draft_at(published.version) if published else draft_of(graph)).plan


class TriggerForm(forms.Form):
    """Whoever saves a trigger becomes its maker, so that nobody acts on another's rights."""

    name = forms.CharField(label=_("Name"), max_length=TITLE_CHARS, required=False)

    def __init__(self, trigger: Trigger, data: Mapping[str, Any] | None) -> None:
        shown = {"name": trigger.name, "cron": trigger.cron, "timezone": trigger.zone, "message": trigger.message}
        super().__init__(data, initial=shown)
        self.trigger = trigger

    def clean(self) -> None:
        if self.trigger._state.adding and self.trigger.graph.triggers.count() >= TRIGGERS_PER_GRAPH:
            self.add_error(None, _("A graph has at most %(limit)s triggers.") % {"limit": TRIGGERS_PER_GRAPH})

    def save(self, user: User) -> Trigger:
        """Only what the form sets is written, since the trigger may have fired or been paused meanwhile."""
        changed = self._changed_fields()
        for field, value in changed.items():
            setattr(self.trigger, field, value)
        self.trigger.name = one_line(self.cleaned_data["name"], TITLE_CHARS)
        self.trigger.maker, self.trigger.language = user, get_language()
        self.trigger.save(update_fields=None if self.trigger._state.adding else ["name", "maker", "language", *changed])
        return self.trigger

    def _changed_fields(self) -> dict[str, Any]:
        raise NotImplementedError


class WebhookForm(TriggerForm):
    secret = forms.CharField(
        label=_("Signing secret"),
        max_length=KEY_CHARS,
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text=_("With one, a delivery must be signed as GitHub signs. It is never shown again."),
    )

    unsigned = forms.BooleanField(label=_("Accept unsigned deliveries"), required=False)

    def __init__(self, trigger: Trigger, data: Mapping[str, Any] | None) -> None:
        super().__init__(trigger, data)
        if not trigger.sealed_key:
            del self.fields["unsigned"]

    def _changed_fields(self) -> dict[str, Any]:
        """An empty secret leaves the stored one."""
        secret = self.cleaned_data["secret"]
        return {"sealed_key": seal(storable(secret))} if secret or self.cleaned_data.get("unsigned") else {}


class ScheduleForm(TriggerForm):
    cron = forms.CharField(
        label=_("Cron expression"),
        max_length=CRON_CHARS,
        widget=forms.TextInput({"list": "cron-lines", "placeholder": "0 9 * * 1-5", "autocomplete": "off"}),
        help_text=_("Minute, hour, day, month and weekday."),
    )
    timezone = forms.CharField(
        label=_("Time zone"), widget=forms.TextInput({"list": "zones", "data-own-zone": True, "autocomplete": "off"})
    )
    message = forms.CharField(
        label=_("Message"), max_length=limits.MESSAGE_CHARS, required=False, widget=forms.Textarea({"rows": 2})
    )

    def __init__(self, trigger: Trigger, data: Mapping[str, Any] | None, variables: dict[str, Value]) -> None:
        super().__init__(trigger, data)
        self._variables = variables

    def clean_cron(self) -> str:
        line = " ".join(self.cleaned_data["cron"].split())
        try:
            cron.check(line, timezone.now())
        except Failure as failure:
            raise forms.ValidationError(str(failure)) from None
        return line

    def clean_timezone(self) -> str:
        wanted = self.cleaned_data["timezone"].casefold()
        if not (zone := next((zone for zone in cron.zones() if zone.casefold() == wanted), None)):
            raise forms.ValidationError(_("There is no such time zone. Write one such as Europe/Berlin, or UTC."))
        return zone

    def clean(self) -> None:
        super().clean()
        try:
            check_message(plan_to_run(self.trigger.graph), self.cleaned_data.get("message", ""), self._variables)
        except Failure as failure:
            self.add_error(None, str(failure))

    def _changed_fields(self) -> dict[str, Any]:
        line, zone = self.cleaned_data["cron"], self.cleaned_data["timezone"]
        fields: dict[str, Any] = {"message": self.cleaned_data["message"], "variables": self._variables}
        if (line, zone) != (self.trigger.cron, self.trigger.zone):
            fields |= {"cron": line, "zone": zone, "due_at": cron.next_time(line, zone, timezone.now())}
        return fields
