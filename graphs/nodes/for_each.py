from collections.abc import Iterator

from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.file_values import files_in
from graphs.engine.loop_checks import output_is_read, unless_next_is_wired
from graphs.engine.phrases import Failure, LimitReached, _
from graphs.engine.plan import PlannedNode
from graphs.engine.ports import Port
from graphs.engine.problems import Problem
from graphs.engine.progress import Progress
from graphs.engine.settings import Choice, Number
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV, V
from graphs.inputs.opening import listed_names
from graphs.templating.sources import Expression
from graphs.templating.templates import value_of


async def run(step: Step) -> Outputs:
    listed, on_error = await value_of(step.settings["items"], step.names), step.settings["on_error"]
    if not isinstance(listed, list):
        shown = as_text([listed])[1:-1][:80]
        if step.settings["items"] == "input":
            raise Failure(_("Its input must be a list, but is: %(value)s", value=shown))
        raise Failure(_("“Items” must give a list, but gives: %(value)s", value=shown))
    items = enumerate(listed)
    returned: dict[int, list[Value]] = {}
    failures: dict[int, Failure] = {}

    async def take_items() -> None:
        for index, item in items:
            try:
                returned[index] = await step.run_pass(index, {"item": item, "index": index})
            except Failure as failure:
                step.emit({"event": "pass_failed", **step.stamp(), "at": f"{step.at}[{index}]"})
                if on_error == "fail" or isinstance(failure, LimitReached):
                    raise
                step.note(_("Pass %(number)s failed, and the loop went on. %(cause)s", number=index + 1, cause=failure))
                failures[index] = failure
                returned[index] = [None] if on_error == "null" else []
            progress.advance()

    with Progress(step, step.node.title, 0 if _is_within_another(step) else len(listed)) as progress:
        await step.together([take_items] * step.settings["concurrency"])
    if failures:
        _remark_on(step, failures, listed)
    return {"output": [values[0] for _index, values in sorted(returned.items()) if values]}


def _is_within_another(step: Step) -> bool:
    """Then the outer one's progress is shown, and not a line for each of its passes."""
    return any("item" in frame.given for frame in (*step.frame.outer, step.frame)) or (
        step.scheduler.caller is not None and _is_within_another(step.scheduler.caller.owner)
    )


def _remark_on(step: Step, failures: dict[int, Failure], listed: list[Value]) -> None:
    first = min(failures)
    words = {"count": len(failures), "total": len(listed), "number": first + 1}
    if step.settings["on_error"] == "null":
        text = _(
            "Items that failed and have no result: %(count)s of %(total)s. The first is number %(number)s.", **words
        )
    else:
        text = _(
            "Items that failed and were left out: %(count)s of %(total)s. The first is number %(number)s.", **words
        )
    step.note(text, in_chat=True, cause=failures[first].sentence)
    attached = {file["id"] for file in (*step.run.files, *step.run.all_files)}  # another's name may be private
    if names := [
        file["name"] for index in sorted(failures) for file in files_in(listed[index]) if file["id"] in attached
    ]:
        step.note(_("The files that failed: %(names)s.", names=listed_names(names)), in_chat=True)


def advise(node: PlannedNode) -> Iterator[Problem]:
    if output_is_read(node):
        yield from unless_next_is_wired(node, _("Its output will be an empty list."))


NODE = NodeType(
    key="for_each",
    title=_("For each"),
    icon="list-ordered",
    help=_("Runs its body for each item of a list, and gives the list of what returns to “next”."),
    inputs=(Port("input", RV), Port("next", V, per_pass=True)),
    outputs=(Port("item", RV, per_pass=True), Port("index", V, per_pass=True), Port("output", RV)),
    settings=(
        Expression("items", _("Items"), "input", required=True, help=_("An expression that gives the list.")),
        Number("concurrency", _("Passes at once"), 1, minimum=1, maximum=100, whole=True),
        Choice(
            "on_error",
            _("If a pass fails"),
            "fail",
            options={"fail": _("The loop fails"), "skip": _("Leave its item out"), "null": _("Put null in its place")},
        ),
    ),
    glance="concurrency",
    run=run,
    advise=advise,
    holds_steps=True,
    passes_on=True,
    draws_on=lambda settings: (),  # only on what its passes return
)
