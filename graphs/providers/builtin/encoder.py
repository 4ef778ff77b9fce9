"""Runs a BERT or XLM-RoBERTa model on onnxruntime, for the built-in embeddings and reranker."""

import json
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from gguf.utility import SafetensorsLocal
from tokenizers import Tokenizer, Truncation

from graphs.providers.builtin.bert_graph import INPUT, bert_graph, product_graph
from graphs.providers.builtin.cores import MOST_THREADS, usable_cores
from graphs.providers.builtin.downloads import Downloader

# By the model's type: the two layers that make a score of the first token.
_SCORING_LAYERS = {"bert": ("pooler.dense", "classifier"), "xlm-roberta": ("classifier.dense", "classifier.out_proj")}


class Encoder:
    """Cuts a text to `max_tokens`. One of up to `exact_tokens` is computed in floats, and a longer one in 8 bits."""

    def __init__(self, model: str, downloader: Downloader, max_tokens: int, exact_tokens: int = 0) -> None:
        self._config = json.loads(downloader.fetch(model, "config.json").read_bytes())
        tokenizer, weights = downloader.fetch(model, "tokenizer.json"), downloader.fetch(model, "model.safetensors")
        downloader.report("loading")
        self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
        self._truncation = Truncation(max_tokens)
        self._exact_tokens = exact_tokens if _multiplies_bytes_rightly() else max_tokens
        stored = _mapped(weights)
        forms = {self._is_quantised(length) for length in (1, max_tokens)}
        self._sessions = {quantised: _session_for(bert_graph(self._config, stored, quantised)) for quantised in forms}
        self._weights = {name: tensor for name, tensor in stored.items() if not name.startswith("encoder.")}

    def embed(self, texts: list[str]) -> list[list[float]]:
        means = (state.mean(axis=0) for state in self._encode_all(texts))
        return [(mean / np.linalg.norm(mean)).tolist() for mean in means]

    def score(self, query: str, texts: list[str]) -> list[float]:
        hidden, last = _SCORING_LAYERS[self._config["model_type"]]
        states = self._encode_all([(query, text) for text in texts])
        return [self._linear(last, np.tanh(self._linear(hidden, state[0]))).item() for state in states]

    def _encode_all(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[np.ndarray]:
        """Each text runs alone on one thread, so it needs no padding and its result depends on no other text.

        Each call has its own threads, so that a question does not wait behind a file's passages.
        """
        with ThreadPoolExecutor(min(usable_cores(), MOST_THREADS)) as threads:
            yield from threads.map(self._encode, texts)

    def _encode(self, text: str | tuple[str, str]) -> np.ndarray:
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        is_roberta = self._config["model_type"] == "xlm-roberta"  # its positions start at 2, and it has one token type
        embedded = (
            self._weights["embeddings.word_embeddings.weight"][tokens.ids]
            + self._weights["embeddings.position_embeddings.weight"][2 if is_roberta else 0 :][: len(tokens.ids)]
            + self._weights["embeddings.token_type_embeddings.weight"][0 if is_roberta else tokens.type_ids]
        )
        return self._sessions[self._is_quantised(len(tokens.ids))].run(None, {INPUT: embedded})[0]

    def _is_quantised(self, length: int) -> bool:
        return length > self._exact_tokens

    def _linear(self, name: str, state: np.ndarray) -> np.ndarray:
        return self._weights[f"{name}.weight"] @ state + self._weights[f"{name}.bias"]


def _mapped(file: Path) -> dict[str, np.ndarray]:
    """Most of the file is the vocabulary's table, of which only the rows that are used come into memory."""
    weights = {}
    for name, tensor in SafetensorsLocal(file).tensors.items():
        if tensor.dtype == "F32":  # the other is a list of positions
            floats = np.asarray(tensor.mmap_bytes()).view(np.float32)
            weights[name.removeprefix("bert.").removeprefix("roberta.")] = floats.reshape(tensor.shape)
    return weights


def _multiplies_bytes_rightly() -> bool:
    """On an x86 processor without VNNI, sums of large 8-bit products overflow. Rounding alone loses about 1%."""
    rows, matrix = np.random.default_rng(0).standard_normal((2, 64, 64), np.float32)
    [product] = _session_for(product_graph(matrix)).run(None, {INPUT: rows})
    exact = rows @ matrix.T
    return bool(np.linalg.norm(product - exact) < 0.02 * np.linalg.norm(exact))


def _session_for(graph: bytes) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or it reports to Microsoft. It reads this when it is imported
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for each length of text
    # The fused form of an addition and a normalisation is several times slower than the two apart.
    session = onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
    session._model_bytes = None  # a second copy of the weights, which it keeps only for a change of provider
    return session
