"""The smallest real chat model, as a file that llama.cpp and Ollama can serve."""

import pytest

from graphs.providers.builtin import convert
from graphs.providers.builtin.downloads import Downloader, ModelFault
from tests.support.server import unavailable

# The smallest model has no form for tool calls, so it is given the one that most open models use.
TEMPLATE = """\
{%- if tools %}<|im_start|>system
Tools: {{ tools | tojson }}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ "user" if message.role == "tool" else message.role }}
{{ message.content or "" }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>
{%- endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}"""


def convert_to(path):
    usual = convert._template_and_weights
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(convert, "_template_and_weights", lambda *given: (TEMPLATE, usual(*given)[1]))
        try:
            convert.convert("HuggingFaceTB/SmolLM2-135M-Instruct", Downloader(lambda *told, **more: None), path)
        except ModelFault as fault:
            unavailable(f"The model could not be downloaded: {fault.detail}")
    return str(path)
