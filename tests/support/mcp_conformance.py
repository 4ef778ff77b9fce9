"""The Model Context Protocol's own conformance suite, which package.json pins."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.support.server import unavailable

SUITE = Path(__file__).parents[2] / "node_modules/@modelcontextprotocol/conformance/dist/index.js"
OLDEST_NODE = 22


def conformance(side, *arguments, env=None):
    """Runs the suite against a "server" or a "client", and returns each scenario's checks by the scenario's name.

    A check has an `id`, a `status` (SUCCESS, FAILURE, WARNING or INFO) and perhaps an `errorMessage`.
    The suite runs in a folder of its own, so paths must be absolute. A client under test inherits `env`.
    """
    with tempfile.TemporaryDirectory() as folder:
        command = [_node(), SUITE, side, *map(str, arguments), "--output-dir", folder]
        environment = os.environ | (env or {})
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=500)
        print(done.stdout, done.stderr)  # pytest shows it if the test fails
        results = {}
        for file in Path(folder).rglob("checks.json"):
            stamped = file.parent.relative_to(folder).as_posix().removeprefix("server-" if side == "server" else "")
            results[re.sub(r"-\d{4}-\d\d-\d\dT.*", "", stamped)] = json.loads(file.read_text())
    assert results, "the suite ran no scenario"
    return results


def passed(results):
    """The scenarios in which something succeeded, and nothing failed or drew a warning."""
    return {name for name, checks in results.items() if {each["status"] for each in checks} - {"INFO"} == {"SUCCESS"}}


def _node():
    node = shutil.which(os.environ.get("TEST_NODE", "node"))
    if not node or int(subprocess.check_output([node, "--version"], text=True)[1:].split(".")[0]) < OLDEST_NODE:
        unavailable(f"No Node.js {OLDEST_NODE} or later. Put one on PATH, or name it in TEST_NODE.")
    if not SUITE.exists():
        unavailable("No MCP conformance suite. Run: npm ci")
    return node
