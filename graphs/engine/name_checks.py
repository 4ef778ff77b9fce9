"""Works out which names each step reads, and finds those that nothing declares or that may not be there yet."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from graphs.engine.checker import level_for, setting_warning
from graphs.engine.declaration import Role
from graphs.engine.names import GROUPS, RUN_NAMES, Use, misspelt_header, written
from graphs.engine.order import order_for
from graphs.engine.phrases import Phrase, _
from graphs.engine.plan import Plan, PlannedNode
from graphs.engine.problems import Problem
from graphs.engine.settings import Setting

NEAREST_SOUGHT = 100  # for so many problems of one graph, since each compares a name with every other
_JINJA = ("template", "expression")


def check_names(plan: Plan) -> Iterator[Problem]:
    """Call it once the order is known. It fills in what each step is to be given."""
    checker = _Checker(plan)
    for node in (node for node in plan.nodes.values() if node.uses):
        pullers = steps_that_pull(node)
        for step in pullers:
            step.reads |= {(use.root, use.key) for _setting, use in node.uses if use.root in RUN_NAMES}
        problems = (checker.problem_of(node, setting, use, pullers) for setting, use in node.uses)
        first_of_each = {problem.key: problem for problem in reversed(list(filter(None, problems)))}
        yield from reversed(first_of_each.values())


def steps_that_pull(node: PlannedNode) -> list[PlannedNode]:
    """A tool reads as of the step that pulled it. A step reads for itself."""
    reached, pending = {node: None}, [node]
    while pending:
        for wire in pending.pop().wires_out:
            if wire.is_link and wire.target not in reached:
                reached[wire.target] = None
                pending.append(wire.target)
    return [each for each in reached if each.role is Role.STEP]


def declared_names(plan: Plan, root: str) -> list[str]:
    if root == "steps":
        return [node.id for node in plan.nodes.values() if node.role in (Role.ENTRY, Role.STEP)]
    rows = plan.entry.settings.get("variables" if root == "vars" else "state", ()) if plan.entry else ()
    return [row["name"] for row in rows]


class _Checker:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._declared = {root: dict.fromkeys(declared_names(plan, root)) for root in GROUPS}
        self._entry_is_known = bool(plan.entry and not plan.entry.faults)
        self._sought = 0

    def problem_of(self, node: PlannedNode, setting: Setting, use: Use, pullers: list[PlannedNode]) -> Problem | None:
        if use.root not in RUN_NAMES:
            return self._unknown(node, setting, use) if node.used else None
        if use.root == "headers" and getattr(setting, "language", "template") in _JINJA:  # in code it may be a variable
            cause = misspelt_header(str(node.settings[setting.name]))
            return setting_warning(node, setting.name, cause) if cause else None
        if use.key is None:
            return None
        if use.key not in self._declared[use.root]:
            is_sure = use.root == "steps" or self._entry_is_known
            return self._unknown(node, setting, use) if node.used and is_sure else None
        if use.root == "steps" and self._plan.is_ordered:
            source = self._plan.nodes[use.key]
            if too_early := next((step for step in pullers if step.used and not step.can_read(source)), None):
                return self._not_upstream(node, setting, too_early, source)
        return None

    def _not_upstream(self, node: PlannedNode, setting: Setting, step: PlannedNode, source: PlannedNode) -> Problem:
        words = {"node": node.name, "setting": setting.label, "source": source.name}
        if source is step or source.can_read(step):
            sentence = _("“%(node)s”, setting “%(setting)s”, reads “%(source)s”, which ends only after it.", **words)
            order = None
        else:
            sentence = _(
                "“%(node)s”, setting “%(setting)s”, reads “%(source)s”, which may not have ended by then.", **words
            )
            order = order_for(source, source.scope, step, self._plan)
        return Problem(level_for(step), "not_upstream", sentence, node.id, field=setting.name, missing_order=order)

    def _unknown(self, node: PlannedNode, setting: Setting, use: Use) -> Problem:
        cause: Phrase = _("Nothing is named %(name)s.", name=use)
        if use.root in node.inputs:
            cause = _("No wire reaches the port “%(name)s”, so it reads as nothing.", name=use)
        if meant := self._nearest(node, use):
            cause = _("%(cause)s Perhaps you mean %(meant)s.", cause=cause, meant=meant)
        sentence = _("“%(node)s”, setting “%(setting)s”: %(cause)s", node=node.name, setting=setting.label, cause=cause)
        stored = node.stored.settings.get(setting.name)
        mended = {setting.name: setting.renamed(stored, {(use.root, use.key): meant})} if meant else None
        return Problem("warning", "unknown_name", sentence, node.id, field=setting.name, mended_settings=mended)

    def _nearest(self, node: PlannedNode, use: Use) -> str:
        self._sought += 1
        if self._sought > NEAREST_SOUGHT:
            return ""
        groups: Collection[str] = (use.root,) if use.root in GROUPS else GROUPS
        # By the last word, since people write `lang` for `vars.lang`, and a step's title for its id.
        choices = {key: written(root, key) for root in reversed(list(groups)) for key in self._declared[root]}
        if use.root == "steps":
            choices |= {each.stored.label.lower(): choices[each.id] for each in self._titled_steps()}
        elif use.root not in GROUPS:
            choices |= {name: name for name in (*RUN_NAMES, *node.own_names) if name != use.root}
        found = get_close_matches((use.key or use.root)[:64], choices, 1)
        return choices[found[0]] if found else ""

    def _titled_steps(self) -> Iterator[PlannedNode]:
        return (node for key in self._declared["steps"] if (node := self._plan.nodes[key]).stored.label)
