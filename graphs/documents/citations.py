"""Which passages an answer used, judged by its words, since a small model cannot be made to say."""

from collections.abc import Iterator
from typing import NamedTuple

from graphs.documents.plain import SENTENCE_END, WORD, blocks_of, stem_of, stems_in

SHORTEST_TERM = 4  # letters. Shorter words are mostly grammar
TERSE_WORDS = 3  # in so short a sentence, every word counts
# The share of a sentence's terms that one statement must hold, when it adds to the question and when it only confirms.
SHARE_WITH_NEWS = 1 / 3
SHARE_WITHOUT_NEWS = 0.8


class _Statement(NamedTuple):
    """A sentence of a passage, or a row with its header."""

    passage: int
    stems: set[str]


def used_by(answer: str, question: str, passages: list[str]) -> set[int]:
    """Their indexes. Of passages that say the same, the first counts.

    The question's words prove little, since an answer that says “the text does not tell” repeats them too.
    """
    statements = [
        _Statement(index, stems_in(text)) for index, passage in enumerate(passages) for text in _statements_of(passage)
    ]
    if not statements:
        return set()
    asked = stems_in(question)
    sentences = (sentence for line in answer.splitlines() for sentence in SENTENCE_END.split(line))
    return {index for sentence in sentences for index in _sources_of(_terms_of(sentence), asked, statements)}


def _sources_of(terms: set[str], asked: set[str], statements: list[_Statement]) -> Iterator[int]:
    """The passage that best supports one sentence, and then those that supply a number or several words more."""
    news = terms - asked

    def support(statement: _Statement) -> tuple[int, int]:
        held = statement.stems & news
        return len(held) + len(_numbers(held)) + len(statement.stems & terms), -statement.passage

    best = max(statements, key=support)
    held, share = best.stems & news, len(best.stems & terms) / max(len(terms), 1)
    confirms = len(terms) > 1 and share >= SHARE_WITHOUT_NEWS
    if not (_numbers(held) or (held and share >= SHARE_WITH_NEWS) or confirms):
        return
    while True:
        yield best.passage
        news -= best.stems
        best = max(statements, key=lambda each: (len(_numbers(each.stems & news)), len(each.stems & news)))
        if not (_numbers(held := best.stems & news) or len(held) >= max(2, len(terms) / 4)):
            return


def _statements_of(passage: str) -> Iterator[str]:
    for block in blocks_of(passage):
        yield from SENTENCE_END.split(block.text) if block.text else ()
        yield from (" ".join((*block.rows[0], *row)) for row in block.rows[1:])


def _terms_of(sentence: str) -> set[str]:
    """The words that can tell one passage from another: long ones, numbers, names, and characters that are words."""
    words = WORD.findall(sentence)
    return {
        stem_of(word)
        for place, word in enumerate(words)
        if len(word) >= SHORTEST_TERM
        or (len(words) <= TERSE_WORDS and word.casefold() != "no")
        or word.lower() == word.upper()
        or (place > 0 and word[0].isupper())
    }


def _numbers(stems: set[str]) -> set[str]:
    """A single digit is found anywhere, and numbers the items of a list."""
    return {stem for stem in stems if len(stem) > 1 and not stem.isalpha()}
