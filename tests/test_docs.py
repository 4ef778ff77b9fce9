import re
from pathlib import Path

from chat import intake
from graphs.engine import limits
from graphs.engine.planner import make_plan
from graphs.engine.run import Question, Run
from graphs.nodes.catalogue import CATALOGUE
from provod.management.files import Conversation
from tests.support import reference
from tests.support.graphs import graph, node

ROOT = Path(__file__).parents[1]


def test_the_page_on_nodes_is_current():
    assert (ROOT / "docs/nodes.md").read_text() == reference.page(), "run: make docs"


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page.name, target)


def test_the_table_of_limits_has_the_codes_figures():
    table = (ROOT / "docs/limits.md").read_text()
    figures = {name: value for name, value in vars(limits).items() if name.isupper()} | {"RUNS": intake.RUNS_PER_USER}
    for name, value in figures.items():
        assert (f"{value // 10**6} MB" if name.endswith("BYTES") else f"{value:,}") in table, name


async def test_the_example_of_writing_a_node_runs():
    module, events = {}, []
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/writing-a-node.md").read_text(), re.S)[1], module)
    wired = graph("start.output>cut.input cut.output>out.input", cut=node("shorten", length=5))
    plan = make_plan(wired, {**CATALOGUE, "shorten": module["NODE"]})
    outcome = await Run(plan, Question("Hello, world"), Conversation(), None, events.append).execute()
    assert outcome.finished["answer"] == "Hello"
