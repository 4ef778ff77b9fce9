"""Checks the names by which a graph refers to things outside it. They can change while the graph does not."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from graphs.engine.checker import level_for, setting_warning
from graphs.engine.name_checks import declared_names
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.settings import Reference
from graphs.nodes import leaks


@dataclass(frozen=True)
class Directory:
    has: Callable[[str, str], bool]  # takes the `to` of a Reference, and a name
    plan_named: Callable[[str], Plan | None]


def unknown(kind: str, name: str) -> Phrase:
    return {
        "connection": _("There is no connection named “%(name)s”.", name=name),
        "service": _("There is no HTTP service or MCP server named “%(name)s”.", name=name),
        "search": _("There is no search service named “%(name)s”.", name=name),
        "database": _("There is no database connection named “%(name)s”.", name=name),
        "mail": _("There is no mail server named “%(name)s”.", name=name),
        "knowledge": _("There is no knowledge base named “%(name)s”.", name=name),
        "graph": _("There is no graph named “%(name)s”.", name=name),
        "stdio": _("The administrator has given this team no local MCP server named “%(name)s”.", name=name),
    }[kind]


def references(plan: Plan) -> Iterator[tuple[PlannedNode, Reference, str]]:
    for node in plan.nodes.values():
        for setting in node.type.settings if node.type else ():
            if isinstance(setting, Reference) and (name := node.settings[setting.name]):
                yield node, setting, name


def check(plan: Plan, directory: Directory) -> list[Problem]:
    problems = []
    for node, setting, name in references(plan):
        if setting.to == "graph":
            called = directory.plan_named(name)
            known = called is not None
            if called and node.used:
                problems += _undeclared_variable(node, called)
            if known and (circle := _circle_from(name, directory)):
                sentence = _("These graphs call one another in a cycle: %(names)s.", names=" → ".join(circle))
                problems.append(Problem(level_for(node), "cycle", sentence, node=node.id, field=setting.name))
        else:
            known = directory.has(setting.to, name)
        if not known:
            sentence = _("“%(node)s”: %(cause)s", node=node.name, cause=unknown(setting.to, name))
            is_a_connection = setting.to in ("connection", "service", "search", "database", "mail")
            code = "unknown_connection" if is_a_connection else "unknown_reference"
            problems.append(Problem("warning", code, sentence, node=node.id, field=setting.name))
    return problems + list(leaks.check(plan, directory.plan_named))


def called_graphs(plan: Plan) -> list[str]:
    return [name for node, setting, name in references(plan) if setting.to == "graph" and node.used]


def _undeclared_variable(node: PlannedNode, called: Plan) -> list[Problem]:
    """As after a rename in the called graph, which would then go on with that variable's default."""
    declared = declared_names(called, "vars")
    for row in node.settings.get("variables", ()) if declared and node.stored.type == "subgraph" else ():
        if row["name"] not in declared:
            cause = _(
                "The called graph has no variable “%(name)s”. It has: %(names)s.",
                name=row["name"],
                names=", ".join(declared),
            )
            return [setting_warning(node, "variables", cause)]
    return []


def _circle_from(start: str, directory: Directory) -> list[str]:
    def callees(name: str) -> Iterator[str]:
        plan = directory.plan_named(name)
        return iter(called_graphs(plan) if plan else ())

    path, cleared = {start: callees(start)}, set()
    while path:
        name = next(path[next(reversed(path))], None)
        if name is None:
            cleared.add(path.popitem()[0])
        elif name in path:
            names = list(path)
            return [*names[names.index(name) :], name]
        elif name not in cleared:
            path[name] = callees(name)
    return []
