"""Says when a run was given a value under a name that no graph declares, while a declared variable got none.

Schedules, test cases and programs keep a variable's old name after it has been renamed. The run then goes on with the
default, and would look right.
"""

from contextlib import suppress

from graphs.engine.name_checks import declared_names
from graphs.engine.phrases import Failure, _
from graphs.engine.step import Step
from graphs.nodes.references import called_graphs
from graphs.nodes.support.services import services_of


async def remark_on_stray_variables(entry: Step) -> None:
    given, declared = entry.scheduler.given_variables, declared_names(entry.scheduler.plan, "vars")
    missing = [name for name in declared if name not in given]
    stray = {name for name, value in given.items() if name not in declared and value not in (None, "")}
    if missing and stray and (stray := stray - await _declared_by_called_graphs(entry)):
        text = _(
            "Check the names of the variables. Given, but unknown to the graph: %(stray)s. Not given: %(missing)s.",
            stray=", ".join(sorted(stray)),
            missing=", ".join(missing),
        )
        entry.note(text, in_chat=True)


async def _declared_by_called_graphs(entry: Step) -> set[str]:
    """At any depth, since each is given the run's variables too."""
    names: set[str] = set()
    seen: set[str] = set()
    waiting = called_graphs(entry.scheduler.plan)
    while waiting:
        if (graph := waiting.pop()) not in seen:
            seen.add(graph)
            with suppress(Failure):  # a graph that is missing fails only the step that calls it
                plan = await services_of(entry).plan(graph)
                names.update(declared_names(plan, "vars"))
                waiting += called_graphs(plan)
    return names
