"""The forms of the administrator's page."""

import json
import shlex
from ipaddress import ip_network

from django import forms
from django.utils.translation import gettext_lazy as _

from graphs.models import AllowedNetwork, LocalMcpServer
from graphs.models.fields import seal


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
