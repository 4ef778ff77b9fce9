"""Code that calls a published graph, ready to paste."""

import json
import shlex
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import escape
from django.utils.translation import gettext as _

from graphs.editing.drafts import draft_at
from graphs.engine.values import Value
from graphs.infra.addresses import absolute
from graphs.inputs.fields import Field, as_offered
from graphs.models import Publication

_EXAMPLES: dict[str, Value] = {"number": 1, "boolean": True, "json": {}}


def snippets_for(request: HttpRequest, published: Publication) -> dict[str, Any]:
    home, graph = absolute(request, reverse("home")), published.graph_id
    entry = draft_at(published.version).plan.entry
    assert entry, "a graph with no entry cannot be published"
    fields = map(as_offered, entry.settings["variables"])
    variables = {field["name"]: _example_of(field) for field in fields if field["required"]}
    message = "" if entry.settings["form"] else "Hello"
    body = {key: value for key, value in {"message": message, "variables": variables, "wait": True}.items() if value}
    runs = f"{home}api/graphs/{graph}/runs"
    server = {"type": "http", "url": f"{home}mcp", "headers": {"Authorization": "Bearer TOKEN"}}
    for_programs = {
        "curl": _curl(runs, body),
        "Python": _python(runs, body),
        _("As an OpenAI model"): _openai(f"{home}v1", str(graph), message, variables),
    }
    mcp = {
        "address": f"{home}mcp",
        "with_a_token": _mcp_file(server),
        "as_a_command": _mcp_file(_mcp_bridge(f"{home}mcp")),
    }
    return {"for_programs": for_programs, "mcp": mcp} | (_embeddings(request, published) if published.link else {})


def _example_of(field: Field) -> Value:
    return field["options"][0] if field["type"] == "choice" else _EXAMPLES.get(field["type"], "Hello")


def _curl(address: str, body: dict[str, Value]) -> str:
    lines = [
        f"curl {address}",
        "-H 'Authorization: Bearer TOKEN'",
        "-H 'Content-Type: application/json'",
        f"-d {shlex.quote(json.dumps(body, ensure_ascii=False))}",
    ]
    return " \\\n  ".join(lines)


def _python(address: str, body: dict[str, Value]) -> str:
    return f"""import requests

reply = requests.post(
    {address!r},
    headers={{'Authorization': 'Bearer TOKEN'}},
    json={body!r},
)
reply.raise_for_status()
print(reply.json()['answer'])"""


def _openai(address: str, model: str, message: str, variables: dict[str, Value]) -> str:
    metadata = f"\n    metadata={variables!r}," if variables else ""
    return f"""from openai import OpenAI

client = OpenAI(base_url={address!r}, api_key='TOKEN')
reply = client.chat.completions.create(
    model={model!r},
    messages=[{{'role': 'user', 'content': {message!r}}}],{metadata}
)
print(reply.choices[0].message.content)"""


def _mcp_file(server: dict[str, Any]) -> str:
    return json.dumps({"mcpServers": {"provod": server}}, indent=2)


def _mcp_bridge(address: str) -> dict[str, Any]:
    """For a client whose file takes only local commands. The bridge signs in by OAuth."""
    return {"command": "npx", "args": ["-y", "mcp-remote", address, *["--allow-http"] * address.startswith("http:")]}


def _embeddings(request: HttpRequest, published: Publication) -> dict[str, str]:
    link = absolute(request, reverse("public_chat", args=[published.link]))
    script = absolute(request, f"{settings.STATIC_URL}js/bubble.js")  # with no hash, so that it outlasts an upgrade
    name = escape(published.graph.name)
    return {
        "bubble": f'<script src="{script}" data-chat="{link}" data-label="{name}" defer></script>',
        "frame": f'<iframe src="{link}" title="{name}" width="400" height="600"></iframe>',
    }
