"""One call of a chat model: writes it as the model accepts it, learns from a refusal, and reads the stream."""

import re
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from graphs.engine.phrases import Phrase, _
from graphs.providers import api, outbound, remedies, retries, sight, truncation
from graphs.providers.connection import Connection
from graphs.providers.messages import ChatRequest, Listener, Reply, Watcher
from graphs.providers.metering import MeteredRequest, metered
from graphs.providers.presets import MESSAGES, Accepts
from graphs.providers.protocols import PROTOCOLS
from graphs.providers.protocols.interface import Body
from graphs.providers.refusals import Refusal
from graphs.providers.remedies import Remedy
from graphs.providers.silence import SilenceNotice

AZURE_MODEL_HEADER = "x-ms-served-model"  # in the body, its Responses give only the deployment's name


@dataclass(frozen=True)
class Chat:
    """The calls that one step makes to one connection."""

    connection: Connection
    watcher: Watcher
    learnt: list[Remedy]  # grows with each refusal, so that an agent's next call is right at once
    has_fallback: bool = False

    async def ask(self, request: ChatRequest, listener: Listener) -> Reply:
        accepts = self.connection.accepts(request.model)
        for note in _fitted(request, accepts)[1]:
            self.watcher.note(note)
        accepts = reduce(lambda so_far, remedy: remedy.applied_to(so_far), self.learnt, accepts)
        pictures = sight.pictures_in(request)
        while True:
            body = self._body(request, accepts)
            self.watcher.sending(sight.without_bytes(body, pictures) if pictures else body)
            try:
                reply = await self._send(request, accepts, body, listener)
                reply.cautions += sight.cautions(request, accepts)
                return reply
            except Refusal as refusal:
                if listener.has_output or not (remedy := self._remedy(refusal, request, accepts, body)):
                    raise self._with_advice(refusal) from None
            self.learnt.append(remedy)
            self.watcher.note(remedy.note)
            accepts = remedy.applied_to(accepts)

    def _remedy(self, refusal: Refusal, request: ChatRequest, accepts: Accepts, refused: Body) -> Remedy | None:
        """One that has not been tried, and that changes what is sent."""
        sent = _fitted(request, accepts)[0]
        for remedy in remedies.suggested_by(refusal, sent, accepts, may_switch_protocol=not self.connection.protocol):
            if remedy not in self.learnt and self._body(request, remedy.applied_to(accepts)) != refused:
                return remedy
        return None

    def _with_advice(self, refusal: Refusal) -> Refusal:
        """A field that the connection adds is never left out: it may be what keeps the provider from storing data."""
        for name in self.connection.body_fields:
            if re.search(rf"\b{re.escape(name)}\b", refusal.said):
                sentence = _(
                    "%(cause)s The connection adds “%(field)s” under More settings.", cause=refusal.sentence, field=name
                )
                return Refusal(sentence, refusal.status, said=refusal.said)
        return refusal

    def _body(self, request: ChatRequest, accepts: Accepts) -> Body:
        body = PROTOCOLS[accepts.protocol].body_for(_fitted(request, accepts)[0], accepts, self.connection.provider)
        fields = self.connection.body_fields
        # A field that makes the model call tools gives way, or an agent's last step could not answer.
        return _merged(body, {name: fields[name] for name in fields if name != "tool_choice" or request.may_call})

    async def _send(self, request: ChatRequest, accepts: Accepts, body: Body, listener: Listener) -> Reply:
        connection, progress, protocol = self.connection, self.watcher.progress, PROTOCOLS[accepts.protocol]

        async def attempt() -> Reply:
            reader = protocol.reader(connection, listener, body)
            paid = MeteredRequest("chat", connection, request.model, reader.reply)
            paid.chars_sent = sum(len(message["content"] or "") for message in request.messages)
            with metered(paid), SilenceNotice(connection, listener, progress):
                async with api.call(connection, protocol.path, body, protocol.headers_for(body)) as response:
                    paid.was_accepted = True
                    reader.reply.model = response.headers.get(AZURE_MODEL_HEADER, "")
                    if not api.is_a_stream(response):
                        reader.take_whole(await outbound.read(response))
                    else:
                        stream = api.events(response, listener, connection.idle_seconds, lambda: paid.events_received)
                        async for lines in stream:
                            for line in lines:
                                paid.events_received += reader.take_line(line)
                    if not reader.ended:
                        raise api.cut_off(connection)
                    reply = reader.finish()
            may_have_cut = accepts.cuts_silently or reader.cuts_silently
            if may_have_cut and (caution := truncation.caution(request, reply.input_tokens)):
                reply.cautions.append(caution)
            return reply

        return await retries.in_turn(
            connection, request.model, attempt, progress, lambda: not listener.has_output, self.has_fallback
        )


def _fitted(request: ChatRequest, accepts: Accepts) -> tuple[ChatRequest, list[Phrase]]:
    """The request without the settings that the model does not take, and a sentence for each of those."""
    request, notes = sight.with_latest(request, accepts), []
    if not (request.may_call or accepts.tool_choice):
        request = replace(request, tools=())
    if request.reasoning and not accepts.effort:
        request = replace(request, reasoning="")
        notes.append(_("This model takes no reasoning effort, so it was left out."))
    if request.temperature is not None and not accepts.temperature:
        request = replace(request, temperature=None)
        notes.append(_("This model takes no temperature, so it was left out."))
    if request.temperature is not None and request.reasoning and accepts.protocol == MESSAGES:
        request = replace(request, temperature=None)
        notes.append(_("This model takes no temperature while it reasons, so it was left out."))
    return request, notes


def _merged(body: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
    """Objects are merged key by key, and null takes a field out."""
    merged = dict(body)
    for name, value in fields.items():
        both_are_objects = isinstance(value, dict) and isinstance(body.get(name), dict)
        merged[name] = _merged(body[name], value) if both_are_objects else value
    return {name: value for name, value in merged.items() if value is not None}
