"""Converts a SmolLM model from its publisher's safetensors to GGUF, since mirrors may lack the GGUF repositories."""

import json
import math
import os
import time
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal

from graphs.providers.builtin.downloads import Downloader, ModelFault

# By the architecture and the steps that split its text: llama.cpp's name for that way of splitting.
_FAMILIES = {("llama", "Digits", "ByteLevel"): "smollm", ("smollm3", "Split", "ByteLevel"): "smaug-bpe"}

# SmolLM3's template tells the model how to write a call, but leaves earlier calls out of the conversation.
_CONTENT = 'message.content if message.content is string else "" -%}'
_CONTENT_AND_CALLS = """namespace(text=message.content if message.content is string else "") -%}
{%- for call in message.tool_calls or [] -%}
  {%- set arguments = call.function.arguments | tojson -%}
  {%- set written = '{"name": "' ~ call.function.name ~ '", "arguments": ' ~ arguments ~ "}" -%}
  {%- set gap = "\\n" if content.text else "" -%}
  {%- set content.text = content.text ~ gap ~ "<tool_call>\\n" ~ written ~ "\\n</tool_call>" -%}
{%- endfor -%}
{%- set content = content.text -%}"""


def convert(model: str, downloader: Downloader, destination: Path) -> None:
    config, tokenizer = (
        json.loads(downloader.fetch(model, name).read_bytes()) for name in ("config.json", "tokenizer.json")
    )
    architecture = config["model_type"]
    splitters = [step["type"] for step in (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", ())]
    if not (splitting := _FAMILIES.get((architecture, *splitters))):
        raise ModelFault("unsupported")
    template, files = _template_and_weights(model, architecture, downloader)
    _clear_leftovers(destination)
    unfinished = destination.with_suffix(f".{os.getpid()}.part")
    writer = gguf.GGUFWriter(unfinished, architecture)
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, splitting)
    writer.add_chat_template(template)
    tensors = {name: tensor for file in files for name, tensor in SafetensorsLocal(file).tensors.items()}
    _write(writer, config, tensors, downloader)
    unfinished.replace(destination)


def _template_and_weights(model: str, architecture: str, downloader: Downloader) -> tuple[str, list[Path]]:
    if architecture == "llama":
        template = json.loads(downloader.fetch(model, "tokenizer_config.json").read_bytes())["chat_template"]
        return template, [downloader.fetch(model, "model.safetensors")]
    template = downloader.fetch(model, "chat_template.jinja").read_text("utf-8").replace(_CONTENT, _CONTENT_AND_CALLS)
    index = json.loads(downloader.fetch(model, "model.safetensors.index.json").read_bytes())
    shards = sorted(set(index["weight_map"].values()))
    return template, downloader.fetch_all(model, shards, index["metadata"]["total_size"])


def _clear_leftovers(destination: Path) -> None:
    """A conversion that was cancelled leaves gigabytes. One that another process is making changes all the time."""
    for part in destination.parent.glob("*.part"):
        if time.time() - part.stat().st_mtime > 60:
            part.unlink(missing_ok=True)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], splitting: str) -> None:
    added = tokenizer["added_tokens"]
    vocabulary = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    kinds = {
        each["content"]: gguf.TokenType.CONTROL if each["special"] else gguf.TokenType.USER_DEFINED for each in added
    }
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(splitting)
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _write(
    writer: gguf.GGUFWriter, config: dict[str, Any], tensors: dict[str, LocalTensor], downloader: Downloader
) -> None:
    """One tensor at a time, so that a large model needs little memory."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, stored in tensors.items():
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        assert gguf_name, f"unknown tensor {name}"
        shape = gguf.quant_shape_to_byte_shape(stored.shape, _kind(stored))
        writer.add_tensor_info(gguf_name, shape, np.dtype(np.uint8), math.prod(shape), raw_dtype=_kind(stored))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for number, (name, stored) in enumerate(tensors.items()):
        downloader.report("converting", share=round(number / len(tensors), 2))
        tensor = _as_floats(stored)
        if heads := rotary_heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where the original pairs each head's two halves.
            tensor = tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        writer.write_tensor_data(gguf.quantize(tensor, _kind(stored)))
    writer.close()


def _kind(stored: LocalTensor) -> gguf.GGMLQuantizationType:
    return gguf.GGMLQuantizationType.Q8_0 if len(stored.shape) == 2 else gguf.GGMLQuantizationType.F32


def _as_floats(stored: LocalTensor) -> np.ndarray:
    data = np.asarray(stored.mmap_bytes())
    if stored.dtype == "BF16":  # the upper half of a float32
        floats = data.view(np.uint16).astype(np.uint32)
        floats <<= 16
        return floats.view(np.float32).reshape(stored.shape)
    return data.view({"F16": np.float16, "F32": np.float32}[stored.dtype]).astype(np.float32).reshape(stored.shape)
