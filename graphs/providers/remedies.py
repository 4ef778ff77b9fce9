"""What to change in a request when a provider refuses a part of it by name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from graphs.engine.phrases import Phrase, _
from graphs.providers import sight
from graphs.providers.messages import ChatRequest
from graphs.providers.presets import CHAT_COMPLETIONS, RESPONSES, Accepts
from graphs.providers.refusals import Refusal


@dataclass(frozen=True)
class Remedy:
    """A change that may help, if the refusal's words match the pattern."""

    pattern: str
    changes: dict[str, Any]
    note: Phrase

    def applied_to(self, accepts: Accepts) -> Accepts:
        return replace(accepts, **self.changes)


def _without(parameter: str, pattern: str = "", **changes: bool) -> Remedy:
    note = _("The provider refused “%(parameter)s”, so it was left out.", parameter=parameter)
    return Remedy(pattern or parameter, changes, note)


def _instead(refused: str, sent: str, pattern: str, **changes: Any) -> Remedy:
    note = _("The provider refused “%(refused)s”, so “%(sent)s” was sent in its place.", refused=refused, sent=sent)
    return Remedy(pattern, changes, note)


_USE_RESPONSES = Remedy(
    r"/v1/responses|responses api",
    {"protocol": RESPONSES},
    _("The model needs the Responses protocol, so that was used. Choose it in the connection to save a request."),
)
_USE_CHAT_COMPLETIONS = Remedy(
    r"not supported (with|in|by) (the )?(responses api|/?v1/responses)",
    {"protocol": CHAT_COMPLETIONS},
    _("The model needs the Chat Completions protocol, so that was used."),
)
_SWITCHES = {CHAT_COMPLETIONS: [_USE_RESPONSES], RESPONSES: [_USE_CHAT_COMPLETIONS]}
_UNKNOWN = "unsupported|unrecognized|unknown|not permitted"

# The first that changes the request is taken, so those that name a parameter exactly come first.
REMEDIES = (
    _without("stream_options", stream_options=False),
    _without("cache_control", cache_control=False),
    _without("temperature", temperature=False),
    _without("tool_choice", tool_choice=False),
    _without("block_binding", "block_binding: extra inputs|thinking-binding", block_binding=False),
    _without("reasoning.summary", r"reasoning.summar", reasoning_summary=False),
    _without("include", r"^include\b|'include'", encrypted_reasoning=False),
    _instead("max_tokens", "max_completion_tokens", "use .?max_completion", limit_field="max_completion_tokens"),
    _instead(
        "max_completion_tokens",
        "max_tokens",
        f"({_UNKNOWN}).*max_completion_tokens|max_completion_tokens.*({_UNKNOWN})",
        limit_field="max_tokens",
    ),
    _instead("adaptive", "budget_tokens", "adaptive thinking is not supported", adaptive_thinking=False),
    _instead("budget_tokens", "adaptive", r"thinking\.type\.enabled", adaptive_thinking=True),
    _instead("think: level", "think: true", "think value", effort_levels=False),
    Remedy(
        "missing a thought.signature",
        {"signed_calls": True},
        _("The provider wants a signature on another model's tool calls, so its placeholder was sent."),
    ),
    Remedy(
        "unexpected role 'user' after role 'tool'",
        {"pictures_in_results": True},
        _("The provider wants a tool's pictures within its result, so they were sent there."),
    ),
    Remedy(
        "reasoning_content.*must be passed back",
        {"reasoning_in_every_turn": True},
        _("The provider wants reasoning with every earlier reply, so it was sent."),
    ),
    Remedy(
        r"signature|encrypted.content|'rs_|reasoning_(content|details)|messages\b.*reasoning|thinking.{0,3}blocks?\b",
        {"own_reasoning": False},
        _("The provider refused the model's earlier reasoning, so it was left out."),
    ),
    _without("effort", r"effort|(?<![\w:/-])(reasoning|thinking)(?![\w-])", effort=False),
)


def suggested_by(refusal: Refusal, sent: ChatRequest, accepts: Accepts, may_switch_protocol: bool) -> Iterator[Remedy]:
    if changes := sight.changes_asked_by(refusal, sent):
        yield Remedy("", changes, _("The provider refused the pictures. %(cause)s", cause=refusal.sentence))
    if refusal.status not in (400, 404, 422):
        return
    switches = _SWITCHES.get(accepts.protocol, []) if may_switch_protocol else []
    for remedy in (*switches, *REMEDIES):
        if re.search(remedy.pattern, refusal.said, re.IGNORECASE):
            yield remedy
