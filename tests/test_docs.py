import re
from pathlib import Path

import pytest

from chat.bots import people, pieces
from chat.evaluations import case_files, cases, spec, starting
from chat.runs import allowances, threads
from chat.triggers import deliveries, making, webhooks
from graphs.agents import mcp_session, skill_archive, skillfile, tool_calls
from graphs.asking import results
from graphs.documents import archives, bundles, contents, extract, mail, reading, web_pages
from graphs.documents.office import charts
from graphs.documents.office import reader as office
from graphs.documents.pdf import reader as pdf
from graphs.documents.scans import allowance
from graphs.documents.sheets import cells, delimited
from graphs.engine import limits
from graphs.engine.planner import make_plan
from graphs.engine.run import Run, RunInput
from graphs.importers import bounded_yaml, drawing
from graphs.inputs import attaching, files
from graphs.knowledge import crawling, ingest, labelling, links
from graphs.mail import recipients
from graphs.nodes import tool_remember
from graphs.nodes.catalogue import CATALOGUE
from graphs.nodes.support import mailing, sql
from graphs.outputs import chart_data
from graphs.outputs import charts as drawn
from graphs.providers import outbound
from graphs.sandboxes import python
from graphs.tables import loading, tasks
from graphs.templating import isolation
from graphs.web import feeds, pages
from provod.management.files import PastInMemory
from tests.support import reference
from tests.support.graphs import graph, node

ROOT = Path(__file__).parents[1]


def test_the_page_on_nodes_is_current():
    assert (ROOT / "docs/nodes.md").read_text() == reference.page(), "run: make docs"


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings], anchor


def megabytes(size):
    return f"{size // 10**6:,} MB"


LIMITS = {
    "A graph file": [megabytes(limits.FILE_BYTES), f"{limits.NESTING} deep"],
    "An export of another builder": [f"{drawing.NODES:,} nodes", f"{bounded_yaml.VALUES:,} values"],
    "A graph": [f"{limits.NODES:,} nodes", f"{limits.WIRES:,} wires"],
    "A setting": [f"{limits.SETTING_CHARS:,} characters"],
    "A SKILL.md": [megabytes(skillfile.FILE_BYTES)],
    "A skill as a zip": [
        megabytes(skill_archive.ARCHIVE_BYTES),
        f"{megabytes(skill_archive.UNPACKED_BYTES)} unpacked",
        f"{skill_archive.FILES:,} files",
        f"{limits.FILES_CHARS:,} characters",
    ],
    "A knowledge file": [
        megabytes(ingest.FILE_BYTES),
        f"{megabytes(archives.UNPACKED_BYTES)} unpacked",
        f"{contents.TEXT_CHARS:,} characters",
        f"{reading.SECONDS} s",
        f"{extract.MEGABYTES:,} MB and",
    ],
    "A PDF": [f"{pdf.MOST_PAGES:,} pages"],
    "Pages whose text is recognised, in one file": [
        f"{allowance.PAGES_IN_THE_BACKGROUND:,} in a knowledge base",
        f"{allowance.PAGES_WHILE_WAITING} elsewhere",
    ],
    "A sheet's cells, with the empty ones between them": [f"{cells.CELLS:,} in a w", f"{delimited.CELLS:,} in a CSV"],
    "A knowledge file's labels": [f"{labelling.MOST_LABELS}, of {labelling.LABEL_CHARS} characters"],
    "A site in a knowledge base": [f"{crawling.MOST_SITEMAPS} sitemaps", f"{links.SITEMAP_ENTRIES:,} addresses"],
    "A mail": [f"{mail.ATTACHMENTS} attachments", f"{mail.DEPTH} deep"],
    "A document or a web page": [
        f"{office.SCANS} pasted",
        f"{web_pages.TABLE_CELLS:,} cells",
        f"{charts.POINTS:,} points",
    ],
    "An attachment": [
        megabytes(files.FILE_BYTES),
        megabytes(files.BULK_FILE_BYTES),
        f"{attaching.TEXT_CHARS:,} characters",
        f"{files.FILES_PER_MESSAGE} with",
    ],
    "A ZIP that is attached": [f"{bundles.MOST_FILES:,} files", megabytes(bundles.UNPACKED_BYTES)],
    "A spreadsheet, for SQL": [
        f"{tasks.MOST_ROWS:,} rows",
        f"{tasks.MOST_TABLES} tables",
        f"{delimited.CELLS:,} cells",
    ],
    "A query": [f"{sql.MOST_ROWS:,} rows", f"{loading.MEGABYTES:,} MB"],
    "A chart": [f"{chart_data.MOST_SERIES} series", f"{drawn.MOST_BARS} named"],
    "A page that is read": [megabytes(pages.PAGE_BYTES), f"{pages.SECONDS} s"],
    "A message, with its variables": [f"{limits.MESSAGE_CHARS:,} characters"],
    "A value": [f"{limits.VALUE_CHARS:,} characters", f"nested {limits.VALUE_NESTING} deep"],
    "All the values of a run, counted for each wire that they cross": [f"{limits.RUN_CHARS:,} characters"],
    "A run": [
        f"{limits.STEPS_PER_RUN:,} steps",
        f"{limits.MODEL_CALLS_PER_RUN:,} model calls",
        f"{limits.MODEL_CALLS_PER_FILE} more",
        f"{limits.RUN_SECONDS:,} s",
    ],
    "Subgraphs; skills and sub-agents": [f"{limits.CALL_DEPTH} deep"],
    "A template, an expression, or a check against a schema": [f"{isolation.SECONDS} s", f"{isolation.MEGABYTES} MB"],
    "Code": [f"{python.SECONDS} s", f"{python.MEGABYTES} MB"],
    "A response to an HTTP node": [megabytes(outbound.RESPONSE_BYTES), f"{outbound.REDIRECTS} redirects"],
    "A tool's result": [f"{results.PAGE_CHARS:,} characters", f"cut after {tool_calls.RESULT_CHARS:,}"],
    "An MCP server": [f"{mcp_session.MOST_TOOLS:,} tools"],
    "Facts about a person": [f"{tool_remember.MOST_FACTS} for each", f"{tool_remember.FACT_CHARS} characters"],
    "A webhook": [
        f"{deliveries.BODY_BYTES:,} bytes",
        megabytes(deliveries.UPLOAD_BYTES),
        f"{webhooks.PER_MINUTE} deliveries",
    ],
    "A thread, or a chat in a messenger": [f"{threads.MOST_QUEUED} messages"],
    "A bot": [
        f"{people.MOST_PEOPLE:,} people",
        f"{people.STRANGERS_LISTED} strangers",
        f"{pieces.MOST_MESSAGES} messages",
    ],
    "A mail that is sent": [f"{recipients.MOST_RECIPIENTS} recipients", megabytes(mailing.ATTACHED_BYTES)],
    "A feed": [f"{feeds.MOST_STORIES:,} stories"],
    "Triggers": [f"{making.TRIGGERS_PER_GRAPH}"],
    "A comment on an answer": [f"{limits.COMMENT_CHARS:,} characters"],
    "A graph's test cases": [f"{cases.CASES_PER_GRAPH:,}", megabytes(case_files.FILE_BYTES)],
    "A test case": [f"{spec.TURNS} turns", f"{spec.CHECKS} checks", f"{spec.CHECK_CHARS:,} characters"],
    "A test run": [f"{starting.REPEATS} repeats", f"{starting.TRIES:,} tries", f"{starting.AT_ONCE} at once"],
    "Runs at once, for each user": [f"{allowances.RUNS_PER_USER:,}"],
}


@pytest.mark.parametrize("what", LIMITS)
def test_each_limit_stands_in_its_own_row(what):
    rows = dict(re.findall(r"^\| (.+?) \| (.+) \|$", (ROOT / "docs/limits.md").read_text(), re.M))
    for figure in LIMITS[what]:
        assert re.search(rf"(?<![\d,]){re.escape(figure)}(?!,?\d)", rows[what]), figure


def test_no_limit_of_the_engine_is_left_unchecked():
    declared = {name for name in vars(limits) if name.isupper()}
    assert declared == set(re.findall(r"\blimits\.([A-Z_]+)", Path(__file__).read_text()))


def test_every_file_that_the_architecture_names_exists():
    for path in re.findall(r"`([\w/]+/(?:\w+\.(?:py|js))?)`", (ROOT / "docs/architecture.md").read_text()):
        assert (ROOT / path).exists(), path


async def test_the_example_of_writing_a_node_runs():
    module, events = {}, []
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/writing-a-node.md").read_text(), re.S)[1], module)
    wired = graph("start.output>cut.input cut.output>out.input", cut=node("shorten", length=5))
    plan = make_plan(wired, {**CATALOGUE, "shorten": module["NODE"]})
    outcome = await Run(plan, RunInput("Hello, world"), PastInMemory(), None, events.append).execute()
    assert outcome.finished["answer"] == "Hello"
