"""A team's connections. They are saved through the pages' form, and so by its rules. No reply holds a secret."""

import json
from typing import Any

from django.db import IntegrityError
from django.http import HttpResponse
from ninja import Router, Schema
from pydantic import Field, StrictBool

from chat.api.protocol import ApiError
from chat.api.rest.calls import ApiRequest, Body
from chat.api.rest.errors import invalid, or_refusal
from chat.api.rest.graphs import TeamId, team_of
from graphs import access
from graphs.connections.views.account_forms import form_of
from graphs.connections.views.form import KINDS, ConnectionForm
from graphs.infra.database import in_database
from graphs.models import Connection, MemberRole, Team

router = Router(tags=["connections"])

_IN_THE_FORM = {"address": "base_url"}
_IN_THE_BODY = {"base_url": "address", "sender": "from", "__all__": ""}
_DEFAULTS = {"timeout": 120}


class NewConnection(Body):
    """A field that is left out takes its default, except the secrets, which stay as they are stored."""

    provider: str = Field(examples=["sql"], description=f"One of: {', '.join(KINDS)}")
    address: str | None = Field(None, description="Left out, the provider's own")
    key: str | None = Field(None, description="For `sql` and `smtp`, the password. Empty removes the stored one")
    writable: StrictBool | None = Field(None, description="For `sql`: whether queries may change data")
    auth: str | None = Field(None, description=f"For `http` and `mcp`, one of: {', '.join(Connection.Auth.values)}")
    header: str | None = Field(None, description="For `header`: the one that carries the key")
    parameter: str | None = Field(None, description="For `query`: the one that carries the key")
    username: str | None = Field(None, description="For `basic`, with the password in `key`")
    authorization_url: str | None = Field(None, description="For `oauth`. An MCP server names its own")
    token_url: str | None = Field(None, description="For `client_credentials` and `oauth`, likewise")
    client_id: str | None = Field(None, description="With the client's secret in `key`")
    scope: str | None = None
    per_person: StrictBool | None = Field(None, description="For `oauth`: each person signs in for themselves")
    sender: str | None = Field(None, alias="from", description="For `smtp`: whom its mails are from")
    app_token: str | None = Field(None, description="For `slack`, beside the bot's token in `key`")
    model: str | None = None
    timeout: int | None = None
    calls_at_once: int | None = None
    protocol: str | None = None
    prices: str | None = None
    headers: dict[str, str] | None = Field(None, description="Secret, like the key. Empty removes the stored ones")
    body_fields: dict[str, Any] | None = None


class ConnectionView(Schema):
    name: str
    provider: str
    address: str
    has_key: bool
    model: str
    writable: bool
    auth: str | None = Field(description="Of a service")
    per_person: bool


class Connections(Schema):
    connections: list[ConnectionView]


@router.get("/connections", response=or_refusal(Connections))
async def list_connections(request: ApiRequest, team: TeamId = None) -> Connections:
    found = await in_database(lambda: list(_team(request, team).connections.all()))
    return Connections(connections=list(map(_view_of, found)))


@router.put("/connections/{name}", response=or_refusal(ConnectionView))
async def put_connection(request: ApiRequest, name: str, new: NewConnection, team: TeamId = None) -> ConnectionView:
    """Makes it, or replaces it. A stored key does not follow to another address, so send it again with one."""

    async def store() -> ConnectionView:
        form = await in_database(_valid_form, request, team, name, new)
        if not await form.try_out():
            raise invalid(None, str(form.non_field_errors()[0]))
        await in_database(form.store)
        return _view_of(form.instance)

    try:
        return await store()
    except IntegrityError:  # another request has just made it
        return await store()


@router.delete("/connections/{name}", response=or_refusal(None, 204))
async def delete_connection(request: ApiRequest, name: str, team: TeamId = None) -> HttpResponse:
    await in_database(lambda: _team(request, team).connections.filter(name=name.strip()).delete())
    return HttpResponse(status=204)


def _team(request: ApiRequest, team_id: int | None) -> Team:
    """On the pages too, only editors see a connection's address."""
    return team_of(access.manager(request.auth), team_id, MemberRole.EDITOR)


def _valid_form(request: ApiRequest, team_id: int | None, name: str, new: NewConnection) -> ConnectionForm:
    team, user = _team(request, team_id), request.auth.user
    if new.provider not in KINDS:
        raise invalid("provider", f"It must be one of: {', '.join(KINDS)}.")
    row = team.connections.filter(name=name.strip()).first() or Connection(team=team, provider=new.provider)
    if row.provider != new.provider:
        raise ApiError(409, f"That connection's provider is “{row.provider}”. Delete it first.", "conflict", "provider")
    blank = form_of(Connection(team=team, provider=new.provider), user)
    given = new.model_dump(exclude={"provider"}, exclude_none=True)
    for foreign in [field for field in given if _IN_THE_FORM.get(field, field) not in blank.fields]:
        if given.pop(foreign):
            raise invalid(_IN_THE_BODY.get(foreign, foreign), f"The provider “{new.provider}” has none.")
    defaults = _DEFAULTS | {"base_url": blank.initial.get("base_url", "")}
    form = form_of(row, user, defaults | _as_typed(given) | {"name": name})
    for field, faults in form.errors.items():
        raise invalid(_IN_THE_BODY.get(field, field), str(faults[0]))
    if new.per_person and not form.instance.per_person:
        raise invalid("per_person", "It needs “oauth” as “auth”.")
    return form


def _as_typed(given: dict[str, Any]) -> dict[str, Any]:
    typed = {_IN_THE_FORM.get(field, field): value for field, value in given.items()}
    if "headers" in given:
        lines = [f"{name}: {value}" for name, value in given["headers"].items()]
        if any(len(line.splitlines()) > 1 for line in lines):
            raise invalid("headers", "A header holds a line break.")
        typed |= {"headers": "\n".join(lines), "no_headers": not lines}
    if given.get("body_fields") is not None:
        typed["body_fields"] = json.dumps(given["body_fields"])
    return typed | {"no_key": given.get("key") == ""}


def _view_of(row: Connection) -> ConnectionView:
    fields = {name: getattr(row, name) for name in ("name", "provider", "model", "writable", "per_person")}
    auth = row.auth if row.provider in Connection.SERVICES else None
    return ConnectionView(address=row.base_url, has_key=bool(row.sealed_key), auth=auth, **fields)
