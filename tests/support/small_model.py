"""The smallest real chat model, as a file that llama.cpp and Ollama can serve.

`python -m tests.support.small_model FILE PORT CONTEXT` serves it by llama.cpp, until its standard input closes.
"""

import sys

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


def serve(path, port, context):
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path, params.hostnames, params.port, params.ui = path, ["127.0.0.1"], int(port), False
    params.n_ctx, params.n_parallel, params.cache_ram_mib, params.verbosity = int(context), 1, 0, 0
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = 1  # more would spin while other tests run
    _server = xllamacpp.Server(params)
    print("ready", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    serve(*sys.argv[1:])
