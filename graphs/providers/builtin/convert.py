"""Converts a SmolLM model from its publisher's safetensors to GGUF, since mirrors may lack the GGUF repositories."""

import json
import os
from pathlib import Path
from typing import Any

import gguf
import numpy as np
import safetensors

from graphs.providers.builtin.downloads import Downloader, ModelFault


def convert(model: str, downloader: Downloader, destination: Path) -> None:
    config, tokenizer, template = (
        json.loads(downloader.fetch(model, name).read_bytes())
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    splitters = [step["type"] for step in (tokenizer["pre_tokenizer"] or {}).get("pretokenizers", ())]
    if config["model_type"] != "llama" or splitters != ["Digits", "ByteLevel"]:
        raise ModelFault("unsupported")
    weights = downloader.fetch(model, "model.safetensors")
    downloader.report("converting")
    unfinished = destination.with_suffix(f".{os.getpid()}.part")
    writer = gguf.GGUFWriter(unfinished, "llama")
    _add_shape(writer, config)
    _add_tokenizer(writer, config, tokenizer, template["chat_template"])
    _add_weights(writer, config, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    unfinished.replace(destination)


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


def _add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], template: str) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def _add_weights(writer: gguf.GGUFWriter, config: dict[str, Any], weights: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, stored in safetensors.deserialize(weights.read_bytes()):
        tensor = _as_floats(stored).reshape(stored["shape"])
        if heads := rotary_heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring rows, where the original pairs each head's two halves.
            tensor = tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32
        gguf_name = names.get_name(name, try_suffixes=(".weight",))
        assert gguf_name, f"unknown tensor {name}"
        writer.add_tensor(gguf_name, gguf.quantize(tensor, kind), raw_dtype=kind)


def _as_floats(stored: dict[str, Any]) -> np.ndarray:
    if stored["dtype"] == "BF16":  # the upper half of a float32
        return (np.frombuffer(stored["data"], np.uint16).astype(np.uint32) << 16).view(np.float32)
    return np.frombuffer(stored["data"], {"F16": np.float16, "F32": np.float32}[stored["dtype"]]).astype(np.float32)
