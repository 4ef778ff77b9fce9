"""The tool with which a model reads a result again, or reads on in a long one."""

import re
from collections.abc import Iterator
from itertools import islice

from graphs.asking.prompt import Prompt
from graphs.asking.results import Result
from graphs.asking.set_aside import Rounds
from graphs.engine.fairness import in_thread
from graphs.engine.phrases import Failure
from graphs.engine.values import as_text
from graphs.nodes.support.tools import Arguments, Tool, WithPictures, offset_in, schema_of

NAME = "read_result"
MOST_MATCHES = 30
AROUND_CHARS = 150

_DESCRIPTION = "Reads an earlier tool result that was set aside or cut short, or searches all earlier results."
_PARAMETERS = [
    {"name": "id", "type": "string", "description": "The result's id.", "required": False},
    {"name": "offset", "type": "integer", "description": "The character at which to begin.", "required": False},
    {"name": "find", "type": "string", "description": "A word or an exact phrase to search for.", "required": False},
]


def reader_of(prompt: Prompt) -> Tool:
    async def read(arguments: Arguments) -> WithPictures | str:
        return await in_thread(_read, prompt, arguments)

    return Tool(NAME, _DESCRIPTION, schema_of(_PARAMETERS), read, gives_data=False)


def _read(prompt: Prompt, arguments: Arguments) -> WithPictures | str:
    key, offset, words = (as_text(arguments.get(name)).strip() for name in ("id", "offset", "find"))
    rounds = Rounds([*prompt.earlier, prompt.current], prompt.results)
    calls = (pair for each in rounds.all for pair in each.calls())
    # What it gives is remembered, and no step's error may be.
    called = {prompt.results.of(message): call for call, message in calls if message not in prompt.holding_errors}
    chosen = [result for result in called if result.id == key]
    if key and not chosen:
        raise Failure(f"There is no result with the id {key[:80]}. Use “find” to search them all.")
    if words:
        searched = chosen or [result for result, call in called.items() if not call.startswith(NAME)]
        matches = (f"{result.id} {called[result]} {match}" for result in searched for match in _matches(result, words))
        return _listed(matches) or "No earlier result holds that. Try one word, or the start of one."
    if not chosen:
        raise Failure("Give an “id”, or “find”.")
    start = offset_in(offset)
    if start and start >= len(chosen[0].text):
        raise Failure(f"That result has only {len(chosen[0].text)} characters.")
    return WithPictures(chosen[0].page(start, prompt.set_aside.page_bytes), chosen[0].files, are_new=False)


def _matches(result: Result, words: str) -> Iterator[str]:
    end = 0
    for match in re.finditer(r"\s+".join(map(re.escape, words.split())), result.text, re.I):
        if match.end() > end:  # or the last one shows it already
            start, end = max(0, match.start() - AROUND_CHARS), match.end() + AROUND_CHARS
            yield f"at offset {start}: …{' '.join(result.text[start:end].split())}…"


def _listed(matches: Iterator[str]) -> str:
    lines = list(islice(matches, MOST_MATCHES))
    return "\n".join(
        [*lines, "[There are more. Search for something rarer, or within one id.]"] if next(matches, None) else lines
    )
