"""Makes an agent's tool calls fit a context: old ones give way to notes, and a long result is shown a page at a time.

A round is one reply's calls with their results. It is kept or set aside whole, so no call loses its result, and no
reasoning its call. A turn's notes stand in its first result: there they only grow at their end, which suits a
provider's cache, and what a stranger's page says never passes for the user's or the system's words.

The prompt itself keeps everything, for the model to read again and for memory.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from graphs.asking.results import PAGE_CHARS, Result, Results, clipped
from graphs.engine.values import Value, as_text
from graphs.providers.messages import Message, arguments_of, tool_call
from graphs.providers.sizes import size_of

# Shares of the room that rounds have. Far more than is needed goes at once, since each change costs the cache.
SHARE_KEPT = 0.4
SHARE_FOR_NOTES = 0.3
SHARE_FOR_THE_LATEST = 0.6

NOTE_SIZES = (800, 400, 200, 140, 100)
SMALLEST_PAGE, LARGEST_PAGE = 400, PAGE_CHARS * 4
PAGE_ENDING = 100  # a page that was read again has its last line, and is not cut for that
ARGUMENT_BYTES = 160  # in a note
LONG_ARGUMENT_CHARS = 1_000
QUESTIONS = 3  # by whose words a note's excerpt is chosen
QUESTION_CHARS = 1_000  # the last of each, since attached files come first
BEFORE_ALL = -1_000_000

_HEADING = "[To save room, the results of these calls of yours were set aside. Each line has an id and an excerpt.]"
_SEE_THE_NOTES = "[Set aside: see the notes above.]"


@dataclass(frozen=True)
class SetAside:
    """How the rounds are shown. The turn's own are numbered from 0, and those of earlier turns back from -1.

    The journal keeps it by these names.
    """

    whole_from: int = BEFORE_ALL
    noted_from: int = BEFORE_ALL  # rounds before this one are only counted
    note_bytes: int = NOTE_SIZES[0]
    page_bytes: int = LARGEST_PAGE


class Round(NamedTuple):
    number: int
    reply: Message
    results: list[Message]
    instructing: set[object]  # the ids of the calls that have opened a skill. With any, the round stays

    @property
    def instructions(self) -> list[Message]:
        return [result for result in self.results if result["tool_call_id"] in self.instructing]

    def calls(self) -> Iterator[tuple[str, Message]]:
        """Each as a note names it, with its result."""
        for call, result in zip(self.reply["tool_calls"], self.results, strict=False):
            arguments = ", ".join(map(as_text, arguments_of(call).values()))
            yield f"{call['function']['name']}({clipped(arguments, ARGUMENT_BYTES)})", result


class Rounds:
    """The turns of one prompt, the current one last."""

    def __init__(self, turns: list[list[Message]], results: Results, instructing_tools: Collection[str] = ()) -> None:
        self._results = results
        self._turns: list[list[Message | Round]] = []
        self.all: list[Round] = []
        first = -sum("tool_calls" in message for turn in turns[:-1] for message in turn)
        for turn in turns:
            pieces: list[Message | Round] = []
            self._turns.append(pieces)
            for message in turn:
                if "tool_calls" in message:
                    number = first + len(self.all)
                    opening = (call for call in message["tool_calls"] if call["function"]["name"] in instructing_tools)
                    self.all.append(Round(number, message, [], {call["id"] for call in opening if number >= 0}))
                    pieces.append(self.all[-1])
                elif message["role"] == "tool":
                    self.all[-1].results.append(message)
                else:
                    pieces.append(message)
        self._latest = self.all[-1] if self.all and self.all[-1].number >= 0 else None
        self._numbers = range(first, (self._latest.number if self._latest else 0) + 1)  # that `whole_from` can be

    def shown(self, state: SetAside) -> list[list[Message]]:
        return [self._shown_turn(pieces, self._question_of(place), state) for place, pieces in enumerate(self._turns)]

    def size(self, state: SetAside) -> int:
        """Of what could be set aside, or has been."""
        return sum(map(size_of, self.shown(state))) - self.size_of_the_rest()

    def size_of_the_rest(self) -> int:
        plain = [piece for pieces in self._turns for piece in pieces if not isinstance(piece, Round)]
        return size_of(plain) + sum(size_of(each.instructions) for each in self.all)

    def fitted(self, state: SetAside, room: float) -> SetAside:
        """The latest round stays, and what has been set aside never comes back."""
        page = self._page_for(room * SHARE_FOR_THE_LATEST)
        least = SetAside(self._numbers[-1], state.noted_from, page_bytes=page)
        allowed = room * SHARE_FOR_NOTES
        if self._latest:
            allowed += size_of(self._shown_round(self._latest, "", least)) - size_of(self._latest.instructions)
        sizes = (size for size in NOTE_SIZES if self.size(replace(least, note_bytes=size)) <= allowed)
        least = replace(least, note_bytes=next(sizes, NOTE_SIZES[-1]))
        if self.size(least) > allowed:
            number = self._first_with(lambda number: self.size(replace(least, noted_from=number)) <= allowed)
            least = replace(least, noted_from=max(number, state.noted_from))
        number = self._first_with(lambda number: self.size(replace(least, whole_from=number)) <= room * SHARE_KEPT)
        return replace(least, whole_from=max(number, state.whole_from, least.noted_from))

    def lacking(self, state: SetAside) -> dict[tuple[int, int, bool], str]:
        """The calls whose results are not shown whole: by round, place and whether it is set aside or only paged."""
        return {
            (each.number, place, each.number < state.whole_from): call
            for each in self.all
            for place, (call, message) in enumerate(each.calls())
            if message["tool_call_id"] not in each.instructing
            and (each.number < state.whole_from or _is_paged(self._results.of(message), state))
        }

    def _first_with(self, fits: Callable[[int], bool]) -> int:
        return self._numbers[min(bisect_left(self._numbers, True, key=fits), len(self._numbers) - 1)]

    def _page_for(self, room: float) -> int:
        """The latest round's results share the room, and a short one leaves its part to the others."""
        sizes = [self._results.of(message).size for message in self._latest.results] if self._latest else []
        page = int(min(room, LARGEST_PAGE))
        while page > SMALLEST_PAGE and sum(min(size, page) for size in sizes) > room:
            page = page * 7 // 8
        return max(page, SMALLEST_PAGE)

    def _is_set_aside(self, each: Round, state: SetAside) -> bool:
        return each.number < state.whole_from and not each.instructing

    def _question_of(self, turn: int) -> str:
        """With those just before it, since it may be only “Go on”."""
        recent = (piece for pieces in self._turns[: turn + 1][-QUESTIONS:] for piece in pieces)
        asked = (each["content"] for each in recent if not isinstance(each, Round) and each["role"] == "user")
        return " ".join(text[-QUESTION_CHARS:] for text in asked)

    def _shown_turn(self, pieces: list[Message | Round], question: str, state: SetAside) -> list[Message]:
        old = [piece for piece in pieces if isinstance(piece, Round) and self._is_set_aside(piece, state)]
        messages = []
        for piece in pieces:
            if not isinstance(piece, Round):
                messages.append(piece)
            elif not self._is_set_aside(piece, state):
                messages += self._shown_round(piece, question, state)
            elif piece is old[0]:
                texts = [self._notes_on(old, question, state), *[_SEE_THE_NOTES] * len(piece.results)]
                messages.append(_without_long_arguments(piece))
                messages += map(_in_place_of, piece.results, texts)
        return messages

    def _shown_round(self, each: Round, question: str, state: SetAside) -> list[Message]:
        messages = [each.reply]
        for message in each.results:
            result = self._results.of(message)
            if message["tool_call_id"] in each.instructing:
                messages.append(message)
            elif each.number < state.whole_from:  # it came beside a skill
                note = f"[Set aside, with the id {result.id}.] {result.excerpt(question, state.note_bytes)}"
                messages.append(_in_place_of(message, note))
            else:
                is_paged = _is_paged(result, state)
                messages.append(message | {"content": result.page(0, state.page_bytes)} if is_paged else message)
        return messages

    def _notes_on(self, old: list[Round], question: str, state: SetAside) -> str:
        lines = [_HEADING]
        if count := sum(len(each.results) for each in old if each.number < state.noted_from):
            lines.append(f"({count} earlier calls are not listed. Their results can still be searched.)")
        for each in (each for each in old if each.number >= state.noted_from):
            if each is not old[0] and each.reply["content"].strip():
                lines.append(f"You wrote: {clipped(each.reply['content'], state.note_bytes * 2)}")
            for call, message in each.calls():
                result = self._results.of(message)
                lines.append(f"{result.id} {call}: {result.excerpt(question, state.note_bytes)}")
        return "\n".join(lines)


def _is_paged(result: Result, state: SetAside) -> bool:
    return result.size > state.page_bytes + PAGE_ENDING or len(result.text) > PAGE_CHARS + PAGE_ENDING


def _in_place_of(result: Message, text: str) -> Message:
    return {"role": "tool", "tool_call_id": result["tool_call_id"], "content": text}


def _without_long_arguments(first: Round) -> Message:
    """For the round that holds the notes. Within its own turn, a reply that is signed must stay as it was."""
    calls = first.reply["tool_calls"]
    is_long = any(len(call["function"]["arguments"]) > LONG_ARGUMENT_CHARS for call in calls)
    if not is_long or (first.number >= 0 and "opaque" in first.reply):
        return first.reply
    short = [tool_call(call["id"], call["function"]["name"], as_text(_clipped_arguments(call))) for call in calls]
    return {"role": "assistant", "content": first.reply["content"], "tool_calls": short}


def _clipped_arguments(call: dict[str, Value]) -> dict[str, str]:
    return {name: clipped(as_text(value), ARGUMENT_BYTES) for name, value in arguments_of(call).items()}
