"""A caller's wish for JSON. The answer then fits it, or the request is refused by that parameter's name."""

import json
from dataclasses import dataclass

from chat.api.protocol import invalid, with_reference
from graphs.engine.phrases import Failure
from graphs.engine.values import Value, as_text
from graphs.nodes.structured_output_llm import read_reply, verify

SCHEMA_CHARS = 100_000


@dataclass(frozen=True)
class Format:
    parameter: str
    schema: dict[str, Value]

    @property
    def instruction(self) -> str:
        return f"Reply with JSON alone, valid against this schema:\n{as_text(self.schema)}"

    async def fitted(self, answer: str, reference: str) -> str:
        """The answer's JSON, without any words around it. Raises ApiError."""
        try:
            value, faults = await read_reply(answer, self.schema)
        except Failure as failure:
            raise invalid(self.parameter, f"“{self.parameter}”: {failure}") from None
        if not faults:
            return json.dumps(value, ensure_ascii=False)
        sentence = (
            f"The graph's answer does not fit “{self.parameter}”: {faults[0]}. Its model is told the format only "
            "through Chat history or a memory. Wire one to it, or end the graph with Structured output."
        )
        raise invalid(self.parameter, with_reference(sentence, reference))


def read_format(given: Value, parameter: str) -> Format | None:
    match given:
        case None | {"type": "text"}:
            return None
        case {"type": "json_object"}:
            return Format(parameter, {"type": "object"})
        case {"type": "json_schema", "json_schema": {"schema": schema}} | {"type": "json_schema", "schema": schema}:
            if len(as_text(schema)) > SCHEMA_CHARS:
                raise invalid(parameter, f"The schema in “{parameter}” is longer than {SCHEMA_CHARS} characters.")
            try:
                verify(schema)
            except Failure as failure:
                raise invalid(parameter, f"“{parameter}”: {failure}") from None
            return Format(parameter, schema)
    raise invalid(parameter, f"“{parameter}” must be text, json_object, or json_schema with its schema.")
