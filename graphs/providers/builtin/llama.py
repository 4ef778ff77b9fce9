"""Serves a chat model with llama.cpp, on loopback."""

import json
import threading
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import xllamacpp
from huggingface_hub import cached_assets_path

from graphs.providers.builtin.cores import MOST_THREADS, usable_cores
from graphs.providers.builtin.downloads import Downloader, ModelFault
from graphs.providers.builtin.supervisor import CONTEXT_TOKENS, SLOTS


def serve(model: str, downloader: Downloader, key: str) -> None:
    params = xllamacpp.CommonParams()
    params.model.path = str(_gguf_file(model, downloader))
    downloader.report("loading")
    params.hostnames, params.port, params.api_keys, params.ui = ["127.0.0.1"], 0, [key], False
    params.n_ctx, params.n_parallel, params.kv_unified = CONTEXT_TOKENS, SLOTS, True
    params.cache_ram_mib, params.verbosity = 0, 0
    # Its threads spin while they wait for one another, so one core is left for the web server.
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = min(MOST_THREADS, max(1, usable_cores() - 1))
    server = xllamacpp.Server(params)
    address = server.listening_address
    downloader.report("ready", url=f"{address}/v1", knows_tools=_knows_tools(address, key))
    threading.Event().wait()


def _knows_tools(address: str, key: str) -> bool:
    """llama.cpp tries the model's chat template out, and tells what it can do."""
    with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
        connection.request("GET", "/props", headers={"Authorization": f"Bearer {key}"})
        abilities = json.load(connection.getresponse())["chat_template_caps"]
    return abilities["supports_tools"] and abilities["supports_tool_calls"]


def _gguf_file(model: str, downloader: Downloader) -> Path:
    path = Path(model).expanduser()
    if path.is_file():
        return path
    if model.lower().endswith(".gguf"):
        if model.count("/") < 2 or model.startswith(("/", ".", "~")):
            raise ModelFault("missing")
        owner, repository, name = model.split("/", 2)
        return downloader.fetch(f"{owner}/{repository}", name)
    converted = cached_assets_path("provod", model) / "q8_0.gguf"
    if not converted.exists():
        from graphs.providers.builtin.convert import convert

        convert(model, downloader, converted)
    return converted
