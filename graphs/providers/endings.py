"""What each reason for which a model stops means to the person who asked."""

import re

from graphs.engine.phrases import _
from graphs.providers.messages import Reply

_WHOLE = {
    "stop",
    "end_turn",
    "stop_sequence",
    "tool_calls",
    "function_call",
    "tool_use",
    "eos",
    "eos_token",
    "complete",
}
_AT_ITS_LIMIT = {"length", "max_tokens", "max_output_tokens"}
_CONTEXT_FULL = {"model_context_window_exceeded", "model_length"}
_FILTERED = {"content_filter", "safety", "recitation", "prohibited_content", "guardrail_intervened", "sensitive"}
_BROKEN = {
    "error",
    "abort",
    "aborted",
    "insufficient_system_resource",
    "function_call_filter",
    "malformed_function_call",
    "schema_enforcement_failed",
    "server_timeout",
}


def judge(reply: Reply, reason: str, refusal: str = "") -> None:
    """Marks a reply as failed or incomplete, unless it is whole. `refusal` is what the model said in refusing."""
    reason = re.sub(r"[^\w: ]", "", reason[:80])
    kind = reason.partition(":")[0].lower()  # Gemini adds a detail, as in "content_filter: RECITATION"
    if refusal:
        reply.failure = _("The model refused to answer: %(said)s.", said=refusal)
    elif kind == "refusal":
        reply.failure = _("The model refused to answer.")
    elif kind in _FILTERED:
        reply.failure = _("The provider's content filter stopped the reply (%(reason)s).", reason=reason)
    elif kind in _BROKEN:
        reply.failure = _("The provider broke the reply off (%(reason)s). Try again.", reason=reason)
    elif kind in _AT_ITS_LIMIT:
        reply.out_of_tokens = True
        reply.cautions.append(_("The model stopped at its limit of tokens, so its reply is incomplete."))
    elif kind in _CONTEXT_FULL:
        reply.out_of_tokens = True
        reply.cautions.append(_("The model's context filled up, so its reply is incomplete."))
    elif kind and kind not in _WHOLE:
        reply.cautions.append(
            _("The model stopped for the reason “%(reason)s”, so its reply may be incomplete.", reason=reason)
        )
