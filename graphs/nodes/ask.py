from graphs.agents.prompts import names_read
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.events import Form
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.inputs.fields import Field, as_offered, fields_setting, filled, from_page, text_field
from graphs.templating.sources import Template
from graphs.templating.templates import render


async def run(step: Step) -> Outputs:
    """Asks again until the answer fits."""
    question = await render(step.settings["question"], step.names)
    fields = step.settings["fields"] or [text_field("text", _("Your answer")) | {"required": True}]
    form: Form = {"kind": "ask", "fields": list(map(as_offered, fields))}
    while True:
        answer = await step.ask_a_person(question, form=form)
        if not answer.approved:  # only a step that is tried out alone offers that
            raise Failure(_("Its question was not answered."))
        typed = {field["name"]: text for field in fields if (text := answer.typed.get(field["name"]))}
        try:
            values = filled(fields, from_page(fields, typed))
        except Failure as failure:
            as_typed = [as_offered(field) | {"value": typed.get(field["name"], "")} for field in fields]
            form = {"kind": "ask", "fields": as_typed, "fault": str(failure)}
            step.run.count_step()
        else:
            output = values if step.settings["fields"] else values["text"]
            step.remember_exchange({"question": question, "answer": _in_words(step.settings["fields"], output)})
            return {"output": output}


def _in_words(fields: list[Field], output: Value) -> str:
    lines = [f"{field['label'] or field['name']}: {as_text(output[field['name']])}" for field in fields]
    return "\n".join(lines) or output


NODE = NodeType(
    key="ask",
    title=_("Ask"),
    icon="message-circle-question-mark",
    help=_("Asks in the chat and waits, for days if need be. Gives the person's text, or an object of its fields."),
    inputs=(Port("input", RV),),
    outputs=(Port("output", RV),),
    settings=(
        Template("question", _("Question"), "{{ input }}"),
        fields_setting("fields", _("Fields"), _("With none, the answer is one text.")),
    ),
    glance="question",
    run=run,
    draws_on=lambda settings: names_read([settings["question"]]),
)
