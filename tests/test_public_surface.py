"""The Python names that CONTRIBUTING.md promises are where it says, and queued jobs keep theirs."""

import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from provod.lifecycle import JOBS

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "CONTRIBUTING.md").read_text()
NAMES = [
    f"{module}:{name}"
    for module, names in re.findall(r"^\| `(graphs[\w.]*)` \| (.+) \|$", PAGE, re.M)
    for name in re.findall(r"`([\w.]+)`", names)
]


def test_the_table_is_read():
    assert {"graphs.engine.declaration:Role", "graphs.engine.step:Step.once"} <= set(NAMES)


def test_the_manuals_example_imports_only_listed_names():
    manual = (ROOT / "docs" / "writing-a-node.md").read_text()
    imports = re.findall(r"^from (\S+) import (.+)$", manual, re.M)
    assert imports and {f"{module}:{name}" for module, names in imports for name in names.split(", ")} <= set(NAMES)


@pytest.mark.parametrize("name", NAMES)
def test_a_listed_name_is_there(name):
    assert resolve_name(name) is not None


def test_queued_jobs_keep_their_names_and_arguments():
    first_arguments = {(job.name, job.queue): [*inspect.signature(job.work).parameters][:1] for job in JOBS}
    assert first_arguments == {
        ("read_upload", "uploads"): ["document_id"],
        ("read_outdated", "outdated"): [],
        ("read_site", "sites"): ["site_id"],
        ("fetch_model", "models"): [],
        ("send_mail", "mail"): ["run_id"],
        ("mail_alert", "alerts"): ["alert_id"],
        ("warn_of_budget", "budgets"): ["subject"],
        ("reprice", "prices"): ["team_id"],
        ("evaluate", "evaluations"): ["evaluation_id"],
        ("remove", "removals"): ["removal_id"],
    }
