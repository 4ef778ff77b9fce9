"""Schemathesis tries the API with what its own description allows, and with what it forbids."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.support.graphs import document

pytestmark = pytest.mark.slow

# A graph file or a cron line can have the right shape and still be refused, so acceptance is not checked.
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"


def test_no_request_gets_a_server_error_or_an_undescribed_reply(new_site, provider, tmp_path):
    site = new_site()
    try:
        token = site.command("token", "ada", "--scope", "manage").stdout.split()[-1]
        http = httpx.Client(base_url=f"{site.url}/api", headers={"Authorization": f"Bearer {token}"})
        graph = site.publish(document())
        known = {
            "graph_id": graph,
            "run_id": http.post(f"/graphs/{graph}/runs", json={"message": "hi", "wait": True}).json()["id"],
            "secret": http.post(f"/graphs/{graph}/triggers", json={"kind": "webhook"}).json()["url"].split("/")[-1],
        }
        # With real ids, or nearly every request would end at a 404.
        lines = ["[parameters]", *(f'"path.{name}" = "{value}"' for name, value in known.items())]
        (tmp_path / "schemathesis.toml").write_text("\n".join(lines))
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{site.url}/api/openapi.json"]
        command += ["--header", f"Authorization: Bearer {token}", "--checks", CHECKS, "--seed", "1"]
        command += ["--max-examples", "30", "--phases", "examples,coverage,fuzzing", "--generation-database", "none"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-6000:]
        assert "Traceback" not in site.server.log.read_text()
    finally:
        site.close()
