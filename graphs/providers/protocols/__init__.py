"""The protocols in which a chat model can be asked. Each is a `ChatProtocol`, and nothing outside knows its shapes."""

from graphs.providers import presets
from graphs.providers.protocols import anthropic, chat_completions, ollama, responses

PROTOCOLS = {
    presets.CHAT_COMPLETIONS: chat_completions.PROTOCOL,
    presets.RESPONSES: responses.PROTOCOL,
    presets.MESSAGES: anthropic.PROTOCOL,
    presets.OLLAMA: ollama.PROTOCOL,
}
