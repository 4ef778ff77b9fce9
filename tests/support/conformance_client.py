"""Provod as the client that MCP's conformance suite tests: run in its folder, it is given the server's address.

It does what a person would: it connects the server on Provod's page, asks a graph to call a tool, and signs in
whenever the run asks. Provod itself is a real server, which TEST_PROVOD names with a session and a token.
"""

import json
import os
import re
import sys
from urllib.parse import urlsplit
from uuid import uuid4

import httpx

PROVOD = json.loads(os.environ["TEST_PROVOD"])
GIVEN = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
CALLS = {
    "tools_call": ("add_numbers", '{"a": 2, "b": 3}'),
    "sse-retry": ("test_reconnection", ""),
    "elicitation-sep1034-client-defaults": ("test_client_elicitation_defaults", ""),
}


def follow(browser, response):
    """The suite's authorization servers allow everything at once."""
    if "refresh" in response.headers:
        back = httpx.get(response.headers["refresh"].removeprefix("0; url="), trust_env=False).headers["location"]
        response = browser.get(urlsplit(back)._replace(scheme="", netloc="").geturl(), follow_redirects=True)
    print(re.findall(r'class="notice error"[^>]*>([^<]*)', response.text))


def main(address, scenario):
    name = uuid4().hex
    browser = httpx.Client(
        base_url=PROVOD["url"], cookies={"sessionid": PROVOD["session"]}, timeout=60, trust_env=False
    )
    program = httpx.Client(
        base_url=f"{PROVOD['url']}/api",
        headers={"Authorization": f"Bearer {PROVOD['token']}"},
        timeout=60,
        trust_env=False,
    )
    page = f"/teams/{PROVOD['team']}/connections/new/mcp/"
    browser.get(page)
    fields = {"name": name, "base_url": address, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    if "client_id" in GIVEN:
        auth = "client_credentials" if "client-credentials" in scenario else "oauth"
        fields |= {"auth": auth, "client_id": GIVEN["client_id"], "key": GIVEN.get("client_secret", "")}
    if scenario.startswith("auth/") and fields.get("auth") != "client_credentials":
        fields["per_person"] = "on"
    follow(browser, browser.post(page, data=fields))

    tool, arguments = CALLS.get(scenario, ("test-tool", ""))
    nodes = [
        {"id": "start", "type": "entry"},
        {"id": "it", "type": "mcp_call", "settings": {"connection": name, "tool": tool, "arguments": arguments}},
        {"id": "out", "type": "exit"},
    ]
    edges = [{"from": "start.output", "to": "it.input"}, {"from": "it.output", "to": "out.input"}]
    graph = program.post("/graphs", json={"format": "provod/1", "name": name, "nodes": nodes, "edges": edges}).json()
    program.post(f"/graphs/{graph['id']}/publish").raise_for_status()
    run = program.post(f"/graphs/{graph['id']}/runs", json={"message": "hi", "user": "@me"}).json()
    asked = None
    while (run := program.get(f"/runs/{run['id']}?wait=1").json())["asks"] not in ([], asked):
        asked = run["asks"]
        follow(browser, browser.get(urlsplit(run["asks"][0]["url"]).path))
    print(run["status"], run["answer"], run["error"])


if __name__ == "__main__":
    main(sys.argv[-1], os.environ["MCP_CONFORMANCE_SCENARIO"])
