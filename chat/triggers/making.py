"""Makes and changes triggers, for the page and the API alike."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from chat.models import TITLE_CHARS, Run, Takeover, Trigger, announce_bots
from chat.runs import stop_run
from chat.runs.submitting import check_message
from chat.triggers import cron
from chat.triggers.signatures import standard_key
from graphs.editing.drafts import draft_at, draft_of
from graphs.engine import limits
from graphs.engine.names import misspelt_header
from graphs.engine.phrases import Failure, Phrase
from graphs.engine.plan import Plan
from graphs.engine.values import Value, as_text
from graphs.models import Graph, Publication
from graphs.models.fields import one_line, seal, storable
from graphs.pages.forms import NoticesChanges
from graphs.templating.sources import Expression

TRIGGERS_PER_GRAPH = 50
KEY_CHARS = 500
CRON_CHARS = 200
EXPRESSION_CHARS = 2_000
EXPRESSIONS = ("only_if", "user", "thread", "repeat_key")

_EXPRESSION = Expression("expression", Phrase("Expression"))


def plan_to_run(graph: Graph) -> Plan:
    """What a trigger would run now, or once the graph is published."""
    published = Publication.objects.filter(graph=graph).first()
    return (draft_at(published.version) if published else draft_of(graph)).plan


def delete_trigger(trigger: Trigger) -> None:
    """A bot's runs are stopped, since nobody could be given their answers or their questions."""
    if trigger.is_a_bot:
        unfinished = Run.objects.filter(conversation__trigger=trigger, status__in=Run.UNFINISHED)
        for run_id in unfinished.values_list("pk", flat=True):
            stop_run(run_id)
        Takeover.objects.filter(conversation__trigger=trigger).delete()
    trigger.delete()
    if trigger.is_a_bot:
        announce_bots()


class TriggerForm(NoticesChanges):
    """Whoever saves a trigger becomes its maker, so that nobody acts on another's rights."""

    name = forms.CharField(label=_("Name"), max_length=TITLE_CHARS, required=False)

    def __init__(self, trigger: Trigger, data: Mapping[str, Any] | None) -> None:
        shown = {"name": trigger.name, "cron": trigger.cron, "timezone": trigger.zone, "message": trigger.message}
        shown |= {"signature": trigger.signature, "reply": trigger.reply}
        shown |= {name: trigger.expressions.get(name, "") for name in EXPRESSIONS}
        super().__init__(data, initial=dict(shown))
        self.trigger = trigger
        self.watch({} if trigger._state.adding else shown | {"variables": as_text(trigger.variables)})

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


class ExpressionField(forms.CharField):
    """Over a delivery's `input` and `headers`."""

    def __init__(self, label: Any, example: str, help_text: Any) -> None:
        widget = forms.TextInput({"placeholder": example, "class": "code", "spellcheck": "false"})
        super().__init__(label=label, help_text=help_text, widget=widget, required=False, max_length=EXPRESSION_CHARS)

    def validate(self, value: str) -> None:
        try:
            read = {use.root for use in _EXPRESSION.uses(_EXPRESSION.clean(value))} if value else set()
        except Failure as failure:
            raise forms.ValidationError(str(failure)) from None
        if unknown := read - {"input", "headers"}:
            raise forms.ValidationError(
                _("It can read only input and headers, and not “%(name)s”.") % {"name": min(unknown)}
            )
        if cause := misspelt_header(value):
            raise forms.ValidationError(str(cause))


class WebhookForm(TriggerForm):
    signature = forms.ChoiceField(label=_("Signature"), choices=Trigger.Signature.choices, required=False)
    secret = forms.CharField(
        label=_("Signing secret"),
        max_length=KEY_CHARS,
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        help_text=_(
            "It is never shown again. With none, GitHub's takes unsigned deliveries, and the others take none."
        ),
    )
    unsigned = forms.BooleanField(label=_("Accept unsigned deliveries"), required=False)
    only_if = ExpressionField(
        _("Only if"),
        "input.action == 'opened'",
        _("An expression over input and headers. Other deliveries start no run."),
    )
    user = ExpressionField(_("Who it is for"), "input.sender.id", _("What is kept for a person goes by this key."))
    thread = ExpressionField(
        _("Thread"),
        "input.issue.number",
        _("Deliveries with the same person and thread are one conversation, in order."),
    )
    repeat_key = ExpressionField(
        _("Key of a repeat"), "input.id", _("Deliveries with the same key run once. Empty: the sender's own id.")
    )
    reply = forms.ChoiceField(label=_("Reply to the sender"), choices=Trigger.Reply.choices, required=False)

    def __init__(self, trigger: Trigger, data: Mapping[str, Any] | None) -> None:
        super().__init__(trigger, data)
        if not trigger.sealed_key:
            del self.fields["unsigned"]

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in (*EXPRESSIONS, "reply")]

    @property
    def shows_rare_fields(self) -> bool:
        return any(field.value() not in (None, "", Trigger.Reply.ACCEPTED) for field in self.rare_fields)

    def clean(self) -> None:
        super().clean()
        data, trigger = self.cleaned_data, self.trigger
        data["signature"] = data.get("signature") or trigger.signature
        if data.get("unsigned") and data.get("secret"):
            self.add_error(
                "secret", _("A webhook that accepts unsigned deliveries has no secret. Choose one of the two.")
            )
        elif data.get("unsigned"):
            data["signature"] = Trigger.Signature.GITHUB
        elif trigger.sealed_key and data["signature"] != trigger.signature and not data.get("secret"):
            self.add_error("secret", _("The signature has changed, so enter its secret."))
        elif data["signature"] == Trigger.Signature.STANDARD:
            try:
                standard_key(data.get("secret", ""))
            except ValueError:
                self.add_error("secret", _("Such a secret is whsec_ and then Base64. Copy it whole."))

    def _changed_fields(self) -> dict[str, Any]:
        """An empty secret leaves the stored one."""
        data = self.cleaned_data
        fields = {"signature": data["signature"], "reply": data["reply"] or Trigger.Reply.ACCEPTED}
        fields["expressions"] = {name: data[name] for name in EXPRESSIONS if data[name]}
        return fields | (
            {"sealed_key": seal(storable(data["secret"]))} if data["secret"] or data.get("unsigned") else {}
        )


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

    def label_of(self, name: str) -> object:
        return _("Variables") if name == "variables" else super().label_of(name)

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
