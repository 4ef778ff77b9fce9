from graphs.agents.prompts import HISTORY_PORT, PROMPT_SETTINGS, advise_on_prompts, ports_in_prompt, prompt_of
from graphs.engine.declaration import NodeType, Outputs
from graphs.engine.phrases import Failure, _
from graphs.engine.ports import Port
from graphs.engine.settings import Json
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.engine.wires import RV
from graphs.nodes.support.model import LLM_PORT, PROMPT_PORTS, Prompt, ask
from graphs.providers.schemas import without_nullable
from graphs.replies import json_in_text
from graphs.templating.isolation import Rejected, isolated

REPAIRS = 2


def verify(schema: Value) -> None:
    from jsonschema import SchemaError
    from jsonschema.validators import validator_for

    if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
        raise Failure(_("It must be a JSON Schema, written as a JSON object."))
    try:
        validator_for(schema).check_schema(schema)
    except SchemaError as error:
        raise Failure(
            _("The schema is not valid at %(place)s: %(cause)s.", place=error.json_path, cause=error.message[:200])
        ) from None
    except (OverflowError, RecursionError):
        raise Failure(_("The schema, or a pattern in it, is too complex.")) from None


async def read_reply(text: str, schema: dict[str, Value]) -> tuple[Value, list[str]]:
    """The reply's value, and what is wrong with it."""
    try:
        judged = []
        for value in json_in_text.candidates(text):
            judged.append((value, await isolated("schema_faults", schema, value)))
            if not judged[-1][1]:
                return judged[-1]
        return judged[0]
    except ValueError as error:
        return None, [f"not JSON ({error})"]
    except Rejected as error:
        raise Failure(_("The schema cannot be used: %(cause)s.", cause=error)) from None


async def run(step: Step) -> Outputs:
    schema = without_nullable(step.settings["schema"])
    return {"output": await ask_for_value(step, await prompt_of(step), schema)}


async def ask_for_value(step: Step, prompt: Prompt, schema: dict[str, Value]) -> Value:
    model = await step.pull("llm")
    prompt.additions.append(f"Reply with JSON alone, valid against this schema:\n{as_text(schema)}")
    for _attempt in range(1 + REPAIRS):
        said = await ask(step, model, prompt, schema=schema)
        value, faults = await read_reply(said.text, schema)
        if not faults:
            return value
        if said.reply.out_of_tokens:
            raise Failure(
                _("The model used up its tokens before its JSON was whole. Raise “Max tokens” in its LLM node.")
            )
        complaint = f"That is not valid: {'; '.join(faults)}. Reply with the corrected JSON alone."
        prompt.current += [{"role": "assistant", "content": said.text}, {"role": "user", "content": complaint}]
    raise Failure(
        _("The reply still did not fit the schema after %(count)s repairs: %(fault)s.", count=REPAIRS, fault=faults[0])
    )


NODE = NodeType(
    key="structured_output_llm",
    title=_("Structured output"),
    icon="file-braces",
    help=_("Asks a model for a value that is valid against a JSON Schema."),
    inputs=(*PROMPT_PORTS, HISTORY_PORT, LLM_PORT),
    outputs=(Port("output", RV),),
    settings=(
        *PROMPT_SETTINGS,
        Json(
            "schema",
            _("Schema"),
            {"type": "object", "properties": {"answer": {"type": "string"}}, "required": ["answer"]},
            verify=verify,
        ),
    ),
    glance="instructions",
    run=run,
    advise=advise_on_prompts,
    draws_on=ports_in_prompt,
)
