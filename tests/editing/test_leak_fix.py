from graphs.editing.drafts import draft_of
from graphs.editing.fixes import fix_for
from tests.editing.conftest import Editor
from tests.nodes.test_leaks import AGENT, DOCS, PAGE, leaks_in


def test_the_fix_of_a_leak_turns_approval_on(signed_in, stored):
    graph = stored(f"{AGENT} docs.extension>agent.extensions page.extension>agent.extensions", docs=DOCS, page=PAGE)
    [leak] = leaks_in(plan := draft_of(graph).plan)
    (editor := Editor(signed_in, graph)).do(**fix_for(leak, plan).operation)
    assert editor.state()["page"]["settings"] == {"needs_approval": True}
    assert not leaks_in(draft_of(graph).plan)
