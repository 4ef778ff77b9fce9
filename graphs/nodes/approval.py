from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.wires import RV, V
from graphs.inputs.fields import text_field, trimmed
from graphs.templating.sources import Template
from graphs.templating.templates import render


async def run(step: Step) -> Outputs:
    question = await render(step.settings["question"], step.names)
    fields = [text_field("comment", _("Comment"))]
    # A question that does not show the text must not give it away.
    is_editable = isinstance(step.input, str) and step.input.strip() and step.input in question
    if is_editable:
        fields.append(text_field("text", _("Edit the text")) | {"value": step.input})
    answer = await step.ask_a_person(question, form={"kind": "approval", "fields": fields})
    value = answer.typed.get("text", step.input) if is_editable else step.input
    return {"approved" if answer.approved else "rejected": value, "comment": trimmed(answer.typed.get("comment", ""))}


NODE = NodeType(
    key="approval",
    title=_("Approval"),
    icon="user-check",
    help=_(
        "Asks in the chat and waits, for days if need be. "
        "Its input goes on, perhaps edited, to “approved” or to “rejected”."
    ),
    inputs=(Port("input", RV),),
    outputs=(Port("approved", RV), Port("rejected", RV), Port("comment", V)),
    settings=(Template("question", _("Question"), "{{ input }}"),),
    glance="question",
    run=run,
    passes_on=True,
)
