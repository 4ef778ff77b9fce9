"""A BERT encoder in numpy, for the built-in embeddings and reranker.

llama.cpp scores this reranker wrongly, and one small forward pass serves both models.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from graphs.providers.builtin.downloads import Downloader

BATCH_TOKENS = 384  # more would outgrow the processor's cache
_ROLES = ("query", "key", "value")


class Encoder:
    def __init__(self, model: str, downloader: Downloader, max_tokens: int) -> None:
        self._config = json.loads(downloader.fetch(model, "config.json").read_bytes())
        self._tokenizer = Tokenizer.from_file(str(downloader.fetch(model, "tokenizer.json"))).compile()
        self._truncation = Truncation(max_tokens)
        stored = load_file(downloader.fetch(model, "model.safetensors"))
        self._weights = {name.removeprefix("bert."): tensor for name, tensor in stored.items()}

    def embed(self, texts: list[str]) -> list[list[float]]:
        means = (state.mean(axis=0) for state in self._encode(texts))
        return [(mean / np.linalg.norm(mean)).tolist() for mean in means]

    def score(self, query: str, texts: list[str]) -> list[float]:
        firsts = np.stack([state[0] for state in self._encode([(query, text) for text in texts])])
        return self._linear("classifier", np.tanh(self._linear("pooler.dense", firsts)))[:, 0].tolist()

    def _encode(self, texts: Sequence[str | tuple[str, str]]) -> Iterator[np.ndarray]:
        batch: list[Any] = []
        for text in texts:
            batch.append(self._tokenizer.encode(text, padding=None, truncation=self._truncation))
            if sum(len(each.ids) for each in batch) >= BATCH_TOKENS:
                yield from self._encode_together(batch)
                batch = []
        if batch:
            yield from self._encode_together(batch)

    def _encode_together(self, batch: list[Any]) -> list[np.ndarray]:
        """The texts' tokens are the rows of one matrix, with no padding. Only attention takes the texts apart."""
        starts = np.cumsum([len(tokens.ids) for tokens in batch])[:-1]
        state = self._norm("embeddings.LayerNorm", np.concatenate([self._look_up(tokens) for tokens in batch]))
        for number in range(self._config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            roles = [np.split(self._linear(f"{layer}.attention.self.{role}", state), starts) for role in _ROLES]
            attended = np.concatenate(list(map(self._attend, *roles)))
            attended = self._linear(f"{layer}.attention.output.dense", attended)
            state = self._norm(f"{layer}.attention.output.LayerNorm", state + attended)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", state))
            state = self._norm(f"{layer}.output.LayerNorm", state + self._linear(f"{layer}.output.dense", widened))
        return np.split(state, starts)

    def _look_up(self, tokens: Any) -> np.ndarray:
        return (
            self._weights["embeddings.word_embeddings.weight"][tokens.ids]
            + self._weights["embeddings.position_embeddings.weight"][: len(tokens.ids)]
            + self._weights["embeddings.token_type_embeddings.weight"][tokens.type_ids]
        )

    def _attend(self, *roles: np.ndarray) -> np.ndarray:
        heads = self._config["num_attention_heads"]
        query, key, value = (role.reshape(len(role), heads, -1).swapaxes(0, 1) for role in roles)
        scores = query @ key.swapaxes(1, 2) * query.shape[-1] ** -0.5
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        return (shares @ value / shares.sum(axis=-1, keepdims=True)).swapaxes(0, 1).reshape(roles[0].shape)

    def _linear(self, name: str, state: np.ndarray) -> np.ndarray:
        return state @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _norm(self, name: str, state: np.ndarray) -> np.ndarray:
        centred = state - state.mean(axis=-1, keepdims=True)
        scale = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        return centred / scale * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]


def _gelu(x: np.ndarray) -> np.ndarray:
    """The tanh form: numpy has no erf, and the scores differ only in the third decimal."""
    return 0.5 * x * (1 + np.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))
