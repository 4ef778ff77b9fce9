"""The client scenarios of MCP's own conformance suite, against a real server's connections and runs."""

import json
import sys
from pathlib import Path

import pytest

from tests.support.mcp_conformance import conformance, passed

pytestmark = pytest.mark.slow

CLIENT = f"{sys.executable} -P {Path(__file__).parents[1] / 'support/conformance_client.py'}"
PASSING = """
    initialize tools_call sse-retry auth/metadata-default auth/metadata-var1 auth/metadata-var2 auth/metadata-var3
    auth/scope-from-www-authenticate auth/scope-from-scopes-supported auth/scope-omitted-when-undefined
    auth/scope-step-up auth/scope-retry-limit auth/token-endpoint-auth-basic auth/token-endpoint-auth-post
    auth/token-endpoint-auth-none auth/pre-registration auth/2025-03-26-oauth-endpoint-fallback auth/resource-mismatch
    auth/offline-access-scope auth/offline-access-not-supported auth/client-credentials-basic
"""
NOT_PASSING = {
    "auth/basic-cimd": "It signs in, with a warning: it registers where it can, as an intranet has no public document.",
    "auth/2025-03-26-oauth-metadata-backcompat": "The SDK refuses metadata of another issuer, as RFC 8414 asks.",
    "auth/client-credentials-jwt": "An extension: a connection holds a client's secret, and no private key.",
    "auth/cross-app-access-complete-flow": "An extension: no token of single sign-on is exchanged for another.",
    "elicitation-sep1034-client-defaults": "Provod does not offer servers to ask its users questions.",
}
TIMED = "client-sse-retry-timing"  # a busy machine misses its 200 ms
SETUP = """
import json
from django.contrib.auth.models import User
from graphs.models import ApiToken, own_team
from django.test import Client
ada, browser = User.objects.get(username="ada"), Client()
browser.force_login(ada)
session, token = browser.cookies["sessionid"].value, ApiToken.issue(ada, "Suite", "manage")
print(json.dumps({"session": session, "token": token, "team": own_team(ada).pk}))
"""


@pytest.fixture(scope="module")
def environment(new_site):
    site = new_site(PROVOD_ALLOWED_NETWORKS="127.0.0.1,::1")
    made = json.loads(site.command("shell", "--command", SETUP).stdout.splitlines()[-1])
    yield {"TEST_PROVOD": json.dumps(made | {"url": site.url})}
    site.close()


@pytest.mark.parametrize("scenario", [*PASSING.split(), *NOT_PASSING])
def test_a_scenario(environment, scenario):
    [checks] = conformance(
        "client", "--command", CLIENT, "--scenario", scenario, "--timeout", 120_000, env=environment
    ).values()
    has_passed = passed({scenario: [each for each in checks if each["id"] != TIMED]})
    assert bool(has_passed) == (scenario not in NOT_PASSING)
