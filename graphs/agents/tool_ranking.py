"""Ranks tools by the words that a query shares with their names and descriptions. It is imported on first use."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from graphs.nodes.support.tools import Tool
from graphs.retrieval.terms import stem_of, terms_in

QUERY_CHARS = 500
SUMMARY_CHARS = 200
DESCRIPTION_CHARS = 1_000
WEIGHTS = (2.0, 2.0, 0.5)  # of a word in the name, in the description's first sentence, and in the rest
SATURATION, LENGTH_PENALTY = 1.2, 0.75  # BM25's k1 and b
NEAR_MATCH = 0.6  # the worth of another verb for the same action, or of `repo` for `repository`
SHORTEST_PREFIX = 3

_HUMP = re.compile(r"(?<=[a-zа-яё\d])(?=[A-ZА-ЯЁ])|(?<=[A-ZА-ЯЁ])(?=[A-ZА-ЯЁ][a-zа-яё]{2})")
_FILLERS = frozenset(
    terms_in(
        "a an the of for to in on at by from with and or is are be do does has have it its this that there i me my our "
        "what which who how s и или в во на с со к по из от для о об у за мне мой это что как"
    )
)
_ACTIONS = [
    {stem_of(verb) for verb in terms_in(verbs)}
    for verbs in (
        "get list show read fetch retrieve view получить возвращает показать покажи прочитать список",
        "create add make new создать создай создаёт добавить добавь добавляет новый",
        "update edit change modify set изменить изменяет обновить обновляет",
        "delete remove удалить удали удаляет убрать",
        "search find найти найди искать ищет поиск",
        "cancel stop отменить отменяет остановить",
    )
]


class Index:
    """BM25F over three fields."""

    def __init__(self, tools: Mapping[str, Tool]) -> None:
        self._tools = tools
        self._counts: dict[str, dict[str, float]] = {}  # by stem, then by tool: weighted, and scaled by length
        fields = {name: _fields_of(tool) for name, tool in tools.items()}
        means = [sum(map(len, column)) / len(tools) for column in zip(*fields.values(), strict=True)]
        for name, each in fields.items():
            for stems, weight, mean in zip(each, WEIGHTS, means, strict=True):
                for stem in stems:
                    counts = self._counts.setdefault(stem, {})
                    scale = 1 - LENGTH_PENALTY + LENGTH_PENALTY * len(stems) / mean
                    counts[name] = counts.get(name, 0) + weight / scale

    def ranked(self, query: str) -> list[str]:
        """The names of the tools that match, the best first. A tool that the query names comes before all others."""
        query = query[:QUERY_CHARS]
        scores: dict[str, float] = {}
        for stem in dict.fromkeys(_stems_in(query)):
            for name, score in self._scores_for(stem).items():
                scores[name] = scores.get(name, 0) + score
        # In a sentence, a plain word such as `search` is not meant as a name.
        names = {query.strip(), *(word for word in re.findall(r"[\w./-]+", query) if re.search(r"\w[_./A-Z-]", word))}
        scores |= {name: math.inf for name, tool in self._tools.items() if name in names or tool.name in names}
        return sorted(scores, key=lambda name: (-scores[name], name))

    def _scores_for(self, stem: str) -> dict[str, float]:
        near = {other for action in _ACTIONS if stem in action for other in action}
        near |= {other for other in self._counts if _is_short_for(stem, other) or _is_short_for(other, stem)}
        counts = dict(self._counts.get(stem, {}))
        for other in near - {stem}:
            for name, count in self._counts.get(other, {}).items():
                counts[name] = max(counts.get(name, 0), count * NEAR_MATCH)
        rarity = math.log(1 + (len(self._tools) - len(counts) + 0.5) / (len(counts) + 0.5))
        return {name: rarity * count / (count + SATURATION) for name, count in counts.items()}


def topics_of(tools: Iterable[Tool], count: int) -> list[str]:
    """The commonest words in the tools' names, other than verbs that any service has."""
    words = [word for tool in tools for word in _words_in(tool.name) if word.isalpha() and len(word) > 1]
    spellings = {stem_of(word): word for word in reversed(words)}
    stems = Counter(stem for stem in map(stem_of, words) if not any(stem in action for action in _ACTIONS))
    return [spellings[stem] for stem, _times in stems.most_common(count)]


def _fields_of(tool: Tool) -> list[list[str]]:
    description = tool.description.strip()[:DESCRIPTION_CHARS]
    summary = re.split(r"\n|\.\s", description[:SUMMARY_CHARS])[0]
    return [_stems_in(text) for text in (tool.name, summary, description[len(summary) :])]


def _stems_in(text: str) -> list[str]:
    return list(map(stem_of, _words_in(text)))


def _words_in(text: str) -> list[str]:
    return [word for word in terms_in(re.sub(r"[-_./]", " ", _HUMP.sub(" ", text))) if word not in _FILLERS]


def _is_short_for(short: str, long: str) -> bool:
    return len(short) >= SHORTEST_PREFIX and long.startswith(short)
