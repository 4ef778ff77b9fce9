"""The models that a connection lists, and which of them to use when nobody has named one."""

import re
from typing import Any, Literal

from msgspec import Struct

from graphs.engine.phrases import Failure, _
from graphs.providers import api, outbound
from graphs.providers.connection import Connection
from graphs.providers.learnt import HOUR, Learnt
from graphs.providers.metering import before_sending
from graphs.providers.overflow import SMALLEST_CONTEXT
from graphs.providers.presets import MESSAGES

_NOT_FOR_CHAT = re.compile(
    r"embed|rerank|whisper|tts|dall-e|image|audio|moderation|realtime|transcribe|sora|guard|orpheus|\bocr\b", re.I
)
_CHEAP = re.compile(r"-(mini|small|flash|luna|haiku)(-latest|-\d[-\d]*)?$")
_FOR_ONE_JOB = re.compile(r"codex|search|voxtral|devstral")
_chosen = Learnt[str](HOUR)


class ListedModel(Struct):
    id: str
    created: Any = None
    shutdown_date: Any = None  # OpenAI's name
    deprecation: Any = None  # Mistral's
    # The size of its context, as OpenRouter, vLLM, Groq, Mistral, Anthropic and llama.cpp name it
    context_length: Any = None
    max_model_len: Any = None
    context_window: Any = None
    max_context_length: Any = None
    max_input_tokens: Any = None
    meta: Any = None

    @property
    def name(self) -> str:
        return self.id.removeprefix("models/")

    @property
    def context_size(self) -> int | None:
        sizes = [self.context_length, self.max_model_len, self.context_window, self.max_context_length]
        sizes += [self.max_input_tokens, self.meta.get("n_ctx") if isinstance(self.meta, dict) else None]
        return min((size for size in sizes if isinstance(size, int) and size >= SMALLEST_CONTEXT), default=None)


class _ModelList(Struct):
    data: list[ListedModel] | None


async def listed(connection: Connection) -> list[ListedModel]:
    path = "/models?limit=1000" if connection.accepts("").protocol == MESSAGES else "/models"
    async with api.call(connection, path, None) as response:
        return api.read(await outbound.read(response), _ModelList).data or []


async def choose(connection: Connection, kind: Literal["chat", "embedding"]) -> str:
    if not (name := _chosen.get((connection, kind))):
        with before_sending(kind, connection, ""):
            models = await listed(connection)
        name = _for_embedding(models) if kind == "embedding" else for_chat(models)
        if not models and connection.provider == "ollama":
            raise Failure(_("Ollama has no model yet. Fetch one with “ollama pull” where it runs."))
        if not name:
            raise Failure(_("Name a model: the connection “%(name)s” lists none that fits.", name=connection.name))
        _chosen.set((connection, kind), name)
    return name


def for_chat(models: list[ListedModel]) -> str:
    """The newest of the cheap ones that are not about to be shut down, or else the first."""
    models = [model for model in models if not _NOT_FOR_CHAT.search(model.name)]
    models = [model for model in models if not (model.shutdown_date or model.deprecation)] or models
    cheap = [model for model in models if _CHEAP.search(model.name) and not _FOR_ONE_JOB.search(model.name)]
    if cheap:
        return max(cheap, key=_newness).name
    return models[0].name if models else ""


def _newness(model: ListedModel) -> tuple[float, list[int]]:
    """Gemini and Anthropic list no time as a number, so the version in the name decides."""
    version = re.search(r"(?<!\d)\d{1,2}([.-]\d{1,2}(?!\d))?(?!\d)", model.name)
    created = model.created if isinstance(model.created, int | float) else 0
    return created, [int(number) for number in re.findall(r"\d+", version[0])] if version else []


def _for_embedding(models: list[ListedModel]) -> str:
    """Never by age: another model would give vectors that do not match those that are stored."""
    names = [model.name for model in models]
    names = [name for name in names if "embed" in name.lower()] or (names if len(names) == 1 else [])
    cheap = [name for name in names if name.endswith(("-mini", "-small", "-flash"))]
    return next(iter(cheap or names), "")
