"""The form of an HTTP service or an MCP server."""

import re
from contextlib import suppress
from ipaddress import ip_address
from itertools import chain, count
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.db import transaction
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _

from graphs.agents.mcp_target import challenge_of
from graphs.connections import sign_ins
from graphs.connections.holders import Holder
from graphs.connections.views.form import ConnectionForm
from graphs.credentials.oauth import Authorization, NoRegistration, Site
from graphs.credentials.service import BASIC, CLIENT_CREDENTIALS, HEADER, OAUTH, QUERY
from graphs.engine.phrases import Failure
from graphs.infra.database import in_database
from graphs.models import Connection

_BY_TOKEN = (CLIENT_CREDENTIALS, OAUTH)
# In the form's order, each with the kinds of authentication that use it.
_FIELDS = {
    "header": (HEADER,),
    "parameter": (QUERY,),
    "username": (BASIC,),
    "authorization_url": (OAUTH,),
    "token_url": _BY_TOKEN,
    "client_id": _BY_TOKEN,
    "key": (HEADER, QUERY, BASIC, *_BY_TOKEN),
    "no_key": (HEADER, QUERY, BASIC, *_BY_TOKEN),
    "scope": _BY_TOKEN,
    "per_person": (OAUTH,),
}
_STORED = [name for name in _FIELDS if name not in ("key", "no_key")]
_KEY_LABELS = {f"{HEADER} {QUERY}": _("Key"), BASIC: _("Password"), " ".join(_BY_TOKEN): _("Client secret")}
_USUAL_PARAMETER = "api_key"
# Names such as `token_access_type` and `auth_type` hold no secret.
_SECRET_NAME = re.compile(
    r"(key|token|secret|passw|credential|authorization|signature)(?!.*type$)|\b(auth|pass|pwd|sig)$", re.I
)


class ServiceForm(ConnectionForm):
    site: Site | None = None  # the pages set it, and then a sign-in that is needed begins as the form is tried out
    authorization: Authorization | None = None
    _mcp_return_address = ""

    class Meta(ConnectionForm.Meta):
        fields = ["name", "base_url", "auth", *_STORED]
        help_texts = ConnectionForm.Meta.help_texts | {
            "header": _("The header that carries the key. In Authorization, a bare token is sent as Bearer."),
            "parameter": _("The name of the query's parameter that carries the key."),
            "scope": _("Names, with spaces between them. Changing it, an address or the client signs everybody out."),
            "per_person": _("A chat asks them to when it is first needed. Otherwise the whole team acts as you."),
        }

    @property
    def _is_mcp(self) -> bool:
        return bool(self.instance.provider == Connection.MCP)

    def _fit(self) -> None:
        self.fields = {name: self.fields[name] for name in ("seen", "typed_key", "name", "base_url", "auth", *_FIELDS)}
        self._before = self.instance.terms, self.instance.sealed_key
        self.fields["auth"].required = self.fields["header"].required = False
        self.fields["key"].label = format_html_join("", '<span data-auth="{}">{}</span>', _KEY_LABELS.items())
        self.fields["parameter"].widget.attrs["placeholder"] = _USUAL_PARAMETER
        self.fields["base_url"].widget.attrs["placeholder"] = "https://api.example.com"
        for name, kinds in _FIELDS.items():
            self.fields[name].widget.attrs["data-auth"] = " ".join(kinds)
        if self._is_mcp:
            self._fit_to_mcp()

    def _fit_to_mcp(self) -> None:
        self.order_fields(["base_url", "name", "per_person"])
        fields: dict[str, Any] = self.fields
        del fields["authorization_url"]
        fields["base_url"].widget.attrs["placeholder"] = "https://mcp.example.com/mcp"
        fields["token_url"].widget.attrs |= {"data-auth": CLIENT_CREDENTIALS, "placeholder": _("The server's own")}
        fields["client_id"].help_text = _("For signing in by browser, only if the server lets no app register itself.")
        fields["per_person"].widget.attrs["data-auth"] = f"{HEADER} {OAUTH}"
        fields["auth"].choices = {**dict(Connection.Auth.choices), HEADER: _("Automatic, or a key in a header")}
        if not self.instance.pk:
            fields["name"].required = False
            fields["name"].widget.attrs["placeholder"] = _("From the address")

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        """An MCP server mostly needs its address alone."""
        usual = ("name", "base_url", "per_person")
        return [field for field in self.visible_fields() if field.name not in usual] if self._is_mcp else []

    @property
    def shows_rare_fields(self) -> bool:
        has_a_credential = self.instance.sealed_key or self["client_id"].value()
        return bool(self.errors or has_a_credential or self["auth"].value() not in (HEADER, OAUTH))

    def clean_name(self) -> str:
        if not self.cleaned_data["name"]:
            stem = _name_for(self.cleaned_data.get("base_url", ""))
            taken = {
                *self.reserved,
                *Connection.objects.filter(team=self.instance.team_id).values_list("name", flat=True),
            }
            names = chain([stem], (f"{stem}-{number}" for number in count(2)))
            self.cleaned_data["name"] = next(name for name in names if name not in taken)
        return super().clean_name()

    def clean_base_url(self) -> str:
        """An MCP server's is its whole endpoint, which may have parameters."""
        if not self._is_mcp:
            return super().clean_base_url()
        return _checked_url(self.cleaned_data["base_url"])

    def clean_auth(self) -> str:
        return self.cleaned_data["auth"] or HEADER

    def clean_header(self) -> str:
        return forms.RegexField(r"^[A-Za-z0-9_-]+$").clean(self.cleaned_data["header"] or "Authorization")

    def clean(self) -> None:
        data = self.cleaned_data
        has_a_key = (
            data.get("key") or self._typed_earlier("key") or (self.instance.sealed_key and not data.get("no_key"))
        )
        if data.get("auth") == QUERY and data.get("parameter") == "":
            data["parameter"] = _USUAL_PARAMETER
        if self._is_mcp and data.get("auth") == HEADER and data.get("per_person"):
            if has_a_key:
                self.add_error("per_person", _("A key serves everybody alike. Leave it out, or turn this off."))
            else:
                data["auth"] = OAUTH
        if "auth" in data:
            self._clean_for(data["auth"])
        super().clean()

    def _clean_for(self, auth: str) -> None:
        """What is typed into a hidden field is dropped."""
        data = self.cleaned_data
        optional = ("username", "scope", "per_person", *(("token_url",) if self._is_mcp else ()))
        for name in (name for name in _STORED if name in self.fields and name in data):
            if auth not in self.fields[name].widget.attrs["data-auth"].split():
                data[name] = Connection._meta.get_field(name).get_default()  # type: ignore[union-attr]
            elif name.endswith("_url") and data[name]:
                try:
                    _checked_url(data[name])
                except forms.ValidationError as error:
                    self.add_error(name, error)
            elif not (data[name] or name in optional or (self._is_mcp and auth == OAUTH)):
                self.add_error(name, _("It must be filled in."))
        if not re.fullmatch(r"[ -~]*", data.get("client_id", "")):
            self.add_error("client_id", _("A key has only Latin letters, digits and punctuation."))
        data["scope"] = " ".join(data.get("scope", "").split())

    def _sends_its_key_elsewhere(self) -> bool:
        deciding = ("auth", "header", "parameter", "token_url", "authorization_url", "client_id")
        return any(
            self.cleaned_data.get(name, getattr(self.instance, name)) != getattr(self.instance, name)
            for name in deciding
        )

    def _post_clean(self) -> None:
        """A model form keeps the stored value of a field that has a default and was not posted."""
        super()._post_clean()  # type: ignore[misc]
        for name in ("auth", *_STORED):
            if name in self.cleaned_data:
                setattr(self.instance, name, self.cleaned_data[name])
        if self._has_changed or "key" in self._to_store:
            self.instance.issuer = ""

    @property
    def _has_changed(self) -> bool:
        return (self.instance.terms, self.instance.sealed_key) != self._before

    async def _try_out(self) -> None:
        row = self.instance
        if not (self.site and self._has_changed):
            return
        if self._is_mcp and not row.has_tokens and await challenge_of(await in_database(row.for_requests)) is not None:
            if row.sealed_key or row.auth != HEADER:
                raise Failure(
                    str(_("The MCP server refused the key. Check it, or tick “It needs no key” to sign in by browser."))
                )
            row.auth = OAUTH
        if row.signs_in_by_browser and row.terms != self._before[0]:
            try:
                self.authorization = await sign_ins.begin(row, Holder(self.user), self.site)
            except NoRegistration as refusal:
                self._mcp_return_address = refusal.return_address
                raise

    @property
    def return_address(self) -> str:
        """To register an app with. An MCP server's depends on the authorization server that it names."""
        return (
            self.site.return_address.format(mark=self.site.mark)
            if self.site and not self._is_mcp
            else self._mcp_return_address
        )

    def same_connection(self) -> Connection | None:
        """For a valid form that gives only an address, as one does that is sent again after Back."""
        row = self.instance
        if row.pk or not self._is_mcp or self.data.get("name", "").strip() or row.sealed_key:
            return None
        alike = Connection.objects.filter(team=row.team_id, provider=row.provider, base_url=row.base_url)
        return None if row.client_id or row.scope else alike.filter(per_person=row.per_person).first()

    @transaction.atomic
    def store(self) -> None:
        """Tokens never follow to another address, client or person."""
        super().store()
        row = self.instance
        if self._has_changed:
            (row.sign_ins.exclude(terms=row.terms) if row.signs_in_by_browser else row.sign_ins.all()).delete()


def _checked_url(address: str) -> str:
    from graphs.providers.outbound import parse_url

    try:
        url = parse_url(address)
    except Failure as failure:
        raise forms.ValidationError(str(failure)) from None
    if url.user or url.password or url.fragment or any(map(_SECRET_NAME.search, url.query)):
        raise forms.ValidationError(
            _("Leave keys and passwords out of the address: it is shown to the team. They have a field of their own.")
        )
    return address


def _name_for(address: str) -> str:
    """`notion` for mcp.notion.com."""
    host = urlsplit(address).hostname or ""
    with suppress(ValueError):
        ip_address(host)
        return Connection.MCP
    return next((label[:70] for label in host.split(".")[:-1] if label not in ("mcp", "api", "www")), Connection.MCP)
