"""The ten wire types and what each carries."""

from enum import Flag, StrEnum, auto

from graphs.engine.phrases import Phrase, _


class Channel(Flag):
    RUN = auto()
    VALUE = auto()
    TOKENS = auto()


NOTHING = Channel(0)
R, V, T = Channel.RUN, Channel.VALUE, Channel.TOKENS
RV, RVT = R | V, R | V | T


class WireType(StrEnum):
    EXECUTE = "execute"
    EXECUTE_DATA = "execute_data"
    EXECUTE_DATA_STREAMING = "execute_data_streaming"
    DATA = "data"
    STREAMING = "streaming"
    LINK_LLM = "link_llm"
    LINK_MEMORY = "link_memory"
    LINK_EXTENSION = "link_extension"
    LINK_EMBEDDING = "link_embedding"
    LINK_RERANK = "link_rerank"

    @property
    def channels(self) -> Channel:
        return CHANNELS.get(self, NOTHING)

    @property
    def is_link(self) -> bool:
        return self not in CHANNELS

    @property
    def label(self) -> Phrase:
        return _WORDS[self][0]

    @property
    def carries(self) -> Phrase:
        return _WORDS[self][1]


CHANNELS = {
    WireType.EXECUTE: R,
    WireType.EXECUTE_DATA: RV,
    WireType.EXECUTE_DATA_STREAMING: RVT,
    WireType.DATA: V,
    WireType.STREAMING: T,
}
BY_CHANNELS = {channels: wire_type for wire_type, channels in CHANNELS.items()}

_WORDS = {
    WireType.EXECUTE: (_("Run"), _("a run signal")),
    WireType.EXECUTE_DATA: (_("Run + data"), _("a run signal and a value")),
    WireType.EXECUTE_DATA_STREAMING: (_("Run + data + stream"), _("a run signal, a value and tokens")),
    WireType.DATA: (_("Data"), _("a value")),
    WireType.STREAMING: (_("Stream"), _("tokens")),
    WireType.LINK_LLM: (_("LLM"), _("a model's configuration")),
    WireType.LINK_MEMORY: (_("Memory"), _("a memory")),
    WireType.LINK_EXTENSION: (_("Extension"), _("a tool, a skill or a sub-agent")),
    WireType.LINK_EMBEDDING: (_("Embeddings"), _("an embedding configuration")),
    WireType.LINK_RERANK: (_("Reranker"), _("a reranker configuration")),
}
