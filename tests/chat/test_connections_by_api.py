"""`/api/connections` keeps the rules of the pages."""

import pytest

from graphs.infra.database import in_database
from graphs.models import Connection

SHOP = {"provider": "sql", "address": "postgresql://clerk@db.example/shop"}
KEY = " пароль-7731 "


async def put(program, name="shop", **body):
    response = await program.put(f"/connections/{name}", json=body)
    assert "7731" not in response.text
    return response.status_code, response.json()


async def test_one_is_made_listed_replaced_and_deleted(program):
    view = {"name": "shop", **SHOP, "has_key": True, "model": "", "writable": False, "auth": None, "per_person": False}
    assert await put(program, **SHOP, key=KEY) == await put(program, **SHOP) == (200, view)
    assert (await program.get("/connections")).json() == {"connections": [view]}
    stored = await in_database((await Connection.objects.aget()).for_queries)
    assert (stored.password, stored.reach.anywhere) == (KEY, False)
    assert (await put(program, **SHOP, key=""))[1]["has_key"] is False
    assert ((await program.delete("/connections/shop")).status_code, await Connection.objects.acount()) == (204, 0)


async def test_a_provider_takes_its_own_address_and_secret_headers(program):
    status, view = await put(
        program, "gpt", provider="openai", key="sk-7731", headers={"X-Key": "7731"}, body_fields={"a": 1}
    )
    row = await Connection.objects.aget()
    assert (status, view["address"], row.headers(), row.body_fields) == (
        200,
        "https://api.openai.com/v1",
        {"X-Key": "7731"},
        {"a": 1},
    )


@pytest.mark.parametrize(
    ("changes", "status", "field"),
    [
        ({"address": "postgresql://clerk@other.example/shop"}, 422, "key"),
        ({"writable": True}, 422, "key"),
        ({"address": "postgresql://clerk:7731@db.example/shop"}, 422, "address"),
        ({"model": "gpt"}, 422, "model"),
        ({"provider": "http"}, 409, "provider"),
        ({"provider": "oracle"}, 422, "provider"),
        ({"name": "default"}, 422, "name"),
    ],
)
async def test_a_refusal_names_its_field_and_changes_nothing(program, changes, status, field):
    await put(program, **SHOP, key=KEY)
    before = [row async for row in Connection.objects.values()]
    given, refusal = await put(program, **SHOP | changes)
    assert (given, refusal["error"]["param"]) == (status, field)
    assert [row async for row in Connection.objects.values()] == before
