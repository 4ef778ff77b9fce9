"""OpenAPI documents written in a line."""

import json

TEXT, NUMBER, FILE = {"type": "string"}, {"type": "integer"}, {"type": "string", "format": "binary"}
JSON, FORM, MULTIPART = "application/json", "application/x-www-form-urlencoded", "multipart/form-data"


def spec(paths, **more):
    version = {} if "swagger" in more else {"openapi": "3.0.3"}
    return version | {"info": {"title": "Shop", "version": "1.2"}, "paths": paths} | more


def one(method="get", path="/it", parameters=(), **more):
    """The paths of a document whose one operation is `it`."""
    return {path: {method: {"operationId": "it", "parameters": list(parameters)} | more}}


def parameter(name, place="query", schema=TEXT, **more):
    return {"name": name, "in": place, "schema": schema} | more


def record(*required, **properties):
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def many(items=TEXT):
    return {"type": "array", "items": items}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def body(schema, kind=JSON, **more):
    return {"required": True, "content": {kind: {"schema": schema} | more}}


def orders(server="/v1"):
    """A shop's API, as JSON text."""
    order = record(id=NUMBER | {"readOnly": True}, status={"type": "string", "enum": ["open", "sent"]}, note=TEXT)
    answer = {"200": {"description": "It.", "content": {JSON: {"schema": ref("Receipt"), "example": {"id": 7}}}}}
    path = {
        "parameters": [parameter("number", "path", NUMBER, required=True)],
        "get": {"operationId": "getOrder", "summary": "Reads an order", "responses": answer},
        "patch": {"operationId": "changeOrder", "summary": "Changes an order", "requestBody": body(ref("Order"))},
        "delete": {"operationId": "deleteOrder", "summary": "Deletes an order"},
    }
    schemas = {"Order": order, "Receipt": record(total=NUMBER)}
    return json.dumps(spec({"/orders/{number}": path}, servers=[{"url": server}], components={"schemas": schemas}))
