"""Work and questions whose outcomes go into the journal, so that a run that resumes does not repeat them."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING

from graphs.engine.approvals import Answer
from graphs.engine.events import ApprovalAsked, ApprovalGiven, Form
from graphs.engine.phrases import Failure, LimitReached, NotActed, SignInNeeded, _
from graphs.engine.values import Value

if TYPE_CHECKING:
    from graphs.engine.step import Step

MOST_SIGN_INS = 2  # for one piece of work: the first, and one for more rights

Work = Callable[[], Awaitable[Value]]


async def result_of(step: "Step", work: Work, effect: bool, name: str) -> Value:
    """Work that lacked a sign-in has done nothing, so it is begun again once the person has signed in."""
    # A node that is linked twice names the same work twice, and its person is not asked again.
    asked_before, key = step.owner.results_after_asking, (step.enclosing_call, step.node.id, name)
    result = asked_before.get(key) or await _kept(step, work, effect, name)
    if key not in asked_before and _can_ask_for(step, result):
        result = await _after_asking(step, result, work, effect, name)
        if name:
            asked_before[key] = result
    if "sign_in" in result:
        raise SignInNeeded(result["error"], **result["sign_in"])
    if "error" in result:
        raise (LimitReached if result.get("ends_the_run") else Failure)(result["error"])
    return result["value"]


def _can_ask_for(step: "Step", result: dict[str, Value]) -> bool:
    durability = step.run.durability
    return bool("sign_in" in result and not result["was_declined"] and durability and durability.can_ask)


async def _after_asking(
    step: "Step", result: dict[str, Value], work: Work, effect: bool, name: str
) -> dict[str, Value]:
    for asked in range(1, MOST_SIGN_INS + 1):
        if not (_can_ask_for(step, result) and await _signs_in(step, **result["sign_in"])):
            break
        result = await _kept(step, work, effect, name and name + "+" * asked)
    return result


async def _kept(step: "Step", work: Work, effect: bool, name: str) -> dict[str, Value]:
    run = step.run
    key = f"{step.enclosing_call or step.owner.at}#{step.node.id}:{name}" if name else step.next_action().id
    if result := run.replay.kept.get(key):
        return result
    if key in run.replay.effects:
        sentence = _(
            "“%(node)s” was interrupted while it acted on another system, and may or may not have finished. "
            "It was not repeated. Check that system, then retry.",
            node=step.node.name,
        )
        raise LimitReached(sentence)
    if not name and (told := run.replay.results.get(step.enclosing_call)) is not None:
        raise Failure(told)  # that call failed before it came here, and the model has gone on from that
    if effect:
        step.emit({"event": "effect_begun", **step.stamp(), "key": key})
    await run.commit_results(always=effect)
    try:
        result = {"value": await work()}
    except SignInNeeded as need:
        sign_in = {"connection": need.connection, "link": need.link}
        result = {"error": str(need), "has_not_acted": True, "sign_in": sign_in}
        # Kept with it, since a run that resumes must ask exactly what it asked before.
        result["was_declined"] = need.link in run.replay.sign_ins.declined
    except Failure as failure:
        if not effect and (isinstance(failure, LimitReached) or not step.enclosing_call):
            raise
        result = {"error": str(failure)} | ({"has_not_acted": True} if isinstance(failure, NotActed) else {})
        if isinstance(failure, NotActed) and isinstance(failure, LimitReached):
            result["ends_the_run"] = True
    step.emit({"event": "kept", **step.stamp(), "key": key, "result": result})
    run.results_kept += 1
    if effect:
        await run.commit_results()
    return result


async def _signs_in(step: "Step", connection: str, link: str) -> bool:
    question = _("Sign in to “%(name)s” with your own account, to go on.", name=connection)
    return (await answer_to(step, str(question), form={"kind": "sign_in", "fields": [], "link": link})).approved


async def answer_to(step: "Step", question: str, tool: str = "", form: Form | None = None) -> Answer:
    action = step.next_action()
    asked: ApprovalAsked = {
        "event": "approval_asked",
        **step.stamp(),
        "ask": action.id,
        "question": question,
        "tool": tool,
        "order": action.order,
    }
    if form:
        asked["form"] = form
    # An answer is stored under the question's number, so after a crash that must still be the same question.
    await step.run.commit_results(always=True)
    step.emit(asked)
    answer = await step.run.approvals.wait(action.id)
    given: ApprovalGiven = {
        "event": "approval_given",
        **step.stamp(),
        "ask": action.id,
        "approved": answer.approved,
    }
    if answer.typed:
        given["typed"] = answer.typed
    step.emit(given)
    return answer
