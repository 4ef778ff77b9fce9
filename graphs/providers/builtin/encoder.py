"""A BERT encoder in numpy, for the built-in embeddings and reranker.

llama.cpp scores this reranker wrongly, and one small forward pass serves both models.
"""

import json

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from graphs.providers.builtin.downloads import Downloader


class Encoder:
    def __init__(self, model: str, downloader: Downloader, max_tokens: int) -> None:
        self._config = json.loads(downloader.fetch(model, "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(downloader.fetch(model, "tokenizer.json"))).compile()
        self._truncation = Truncation(max_tokens)
        stored = load_file(downloader.fetch(model, "model.safetensors"))
        self._weights = {name.removeprefix("bert."): tensor for name, tensor in stored.items()}

    def embed(self, text: str) -> list[float]:
        mean = self._encode(text).mean(axis=0)
        return (mean / np.linalg.norm(mean)).tolist()

    def score(self, query: str, text: str) -> float:
        pooled = np.tanh(self._linear("pooler.dense", self._encode((query, text))[0]))
        return float(self._linear("classifier", pooled)[0])

    def _encode(self, text: str | tuple[str, str]) -> np.ndarray:
        tokens = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        state = (
            self._weights["embeddings.word_embeddings.weight"][tokens.ids]
            + self._weights["embeddings.position_embeddings.weight"][: len(tokens.ids)]
            + self._weights["embeddings.token_type_embeddings.weight"][tokens.type_ids]
        )
        state = self._norm("embeddings.LayerNorm", state)
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            attended = self._linear(f"{layer}.attention.output.dense", self._attend(f"{layer}.attention.self", state))
            state = self._norm(f"{layer}.attention.output.LayerNorm", state + attended)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = self._norm(f"{layer}.output.LayerNorm", state + self._linear(f"{layer}.output.dense", widened))
        return state

    def _attend(self, name: str, state: np.ndarray) -> np.ndarray:
        heads = self._config["num_attention_heads"]
        query, key, value = (
            self._linear(f"{name}.{role}", state).reshape(len(state), heads, -1).swapaxes(0, 1)
            for role in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return (shares @ value / shares.sum(axis=-1, keepdims=True)).swapaxes(0, 1).reshape(state.shape)

    def _linear(self, name: str, state: np.ndarray) -> np.ndarray:
        return state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, state: np.ndarray) -> np.ndarray:
        centred = state - state.mean(axis=-1, keepdims=True)
        scale = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        return centred / scale * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    """The tanh form: numpy has no erf, and the scores differ only in the third decimal."""
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
