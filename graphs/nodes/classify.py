from collections.abc import Iterable

from graphs.agents.prompts import HISTORY_PORT, PROMPT_SETTINGS, advise_on_prompts, prompt_of
from graphs.engine.declaration import NodeType, Outputs, Settings
from graphs.engine.phrases import _
from graphs.engine.ports import Port
from graphs.engine.settings import Line, Rows
from graphs.engine.step import Step
from graphs.engine.values import as_text
from graphs.engine.wires import RV
from graphs.nodes.structured_output_llm import ask_for_value
from graphs.nodes.support.model import LLM_PORT


def class_ports(settings: Settings) -> Iterable[Port]:
    return (Port(f"case_{row['name']}", RV) for row in settings["classes"])


async def run(step: Step) -> Outputs:
    classes = {row["name"]: row["description"] for row in step.settings["classes"]}
    prompt = await prompt_of(step)
    listing = "".join(f"\n- {name}: {description}".rstrip(": ") for name, description in classes.items())
    prompt.additions.append(f"Choose the one class that fits the user's message best:{listing}")
    for example in prompt.examples:  # people write the bare name of a class
        if example["role"] == "assistant" and example["content"].strip() in classes:
            example["content"] = as_text({"class": example["content"].strip()})
    schema = {
        "type": "object",
        "properties": {"class": {"type": "string", "enum": list(classes)}},
        "required": ["class"],
    }
    chosen = await ask_for_value(step, prompt, schema)
    return {f"case_{chosen['class']}": step.input}


NODE = NodeType(
    key="classify",
    title=_("Classify"),
    icon="signpost",
    help=_("A model picks one of the classes, and the input goes on to that port. The other branches are skipped."),
    inputs=(Port("input", RV), HISTORY_PORT, LLM_PORT),
    more_outputs=class_ports,
    settings=(
        Rows(
            "classes",
            _("Classes"),
            required=True,
            columns=(Line("name", _("Name")), Line("description", _("Description"))),
            help=_("Each gets the port case_NAME. Add one for “anything else”, since the model must pick."),
        ),
        *PROMPT_SETTINGS,
    ),
    run=run,
    advise=advise_on_prompts,
    passes_on=True,
    draws_on=lambda settings: ("input",),
)
