"""Turns a follow-up, such as “And wholesale?”, into a question that can be searched for without the conversation."""

from dataclasses import replace
from typing import NamedTuple

from graphs.asking.answer import ask
from graphs.asking.model import Model
from graphs.asking.prompt import Prompt
from graphs.documents.plain import WORD, stem_of
from graphs.engine.phrases import Failure, LimitReached, _
from graphs.engine.step import Step
from graphs.engine.values import Value, as_text
from graphs.providers.messages import Message
from graphs.retrieval.codes import codes_in

TURNS = 3  # the number of recent turns that the model is shown
MESSAGE_CHARS = 500  # earlier messages are cut to this, and a longer question is searched as it is
ADDED_CHARS = 200  # a rewrite that grows by more is no longer a question
BUILTIN_TOKENS = 200  # a small model may never stop. Other models get no limit, since they may reason first
FRAGMENT_WORDS = 2  # a message of at most this many words seldom stands alone

_INSTRUCTIONS = (
    "You get a conversation and the user's next message. Write that message as a full question, which names what it is "
    "about. Keep its language, and copy names and codes exactly. A message on a new subject stays as it is. "
    "Reply with the question alone."
)
_EXAMPLE_PLACE = "Velmora"  # made up, like the examples' codes, so that it shows when a model copies from them
# An earlier question, its answer, the next message, and its rewrite. Without these, a small model repeats the message.
_EXAMPLES = (
    (
        f"When does {_EXAMPLE_PLACE} open?",
        "At nine.",
        "And on Saturday?",
        f"When does {_EXAMPLE_PLACE} open on Saturday?",
    ),
    ("How heavy is pump KX-310?", "It weighs 4 kg.", "Who approves holidays?", "Who approves holidays?"),
    ("Какой размер у ящика B-52?", "40 см.", "А цвет?", "Какой цвет у ящика B-52?"),
    (
        "What is the weight of TR-880?",
        "The weight of TR-880 is 12 kg.",
        "How many fit in a van?",
        "How many TR-880 fit in a van?",
    ),
    (
        "What is the length of cable LM-17?",
        "The length of LM-17 is 3 m.",
        "And unrolled?",
        "What is the unrolled length of cable LM-17?",
    ),
)


class EarlierTurn(NamedTuple):
    question: str
    answer: str


async def standalone_question(step: Step, message: str) -> str:
    """Rewrites the message with the model at the port `llm`, if any. If that fails, the user's words are used."""
    model: Model | None = await step.pull("llm")
    if not (model and message.strip() and len(message) <= MESSAGE_CHARS):
        return message
    if not (turns := _last_turns(await step.run.past.history())):
        return message
    if model.connection.is_builtin and not model.reasoning:
        model = replace(model, max_tokens=model.max_tokens or BUILTIN_TOKENS)
    try:
        response = await ask(step, model, _prompt(turns, message), remarks_in_chat=False)
    except LimitReached:
        raise
    except Failure as failure:
        sentence = _("The model could not rewrite the follow-up, so the search used the user's words.")
        step.note(sentence, cause=failure.sentence)
        return _fallback_question(turns, message)
    rewrite = response.text.strip().removeprefix("Full question:").strip(' "“”«»')
    if response.reply.out_of_tokens or not _is_faithful(rewrite, turns, message):
        step.note(_("The model's rewrite strayed from the follow-up, so the search used the user's words."))
        return _fallback_question(turns, message)
    return _with_earlier_codes(rewrite, turns, message)


def _last_turns(history: list[dict[str, Value]]) -> list[EarlierTurn]:
    turns: list[EarlierTurn] = []
    for message in history:
        text = " ".join(as_text(message.get("content"))[:MESSAGE_CHARS].split())
        if message["role"] == "user":
            turns.append(EarlierTurn(text, ""))
        elif message["role"] == "assistant" and turns:
            turns[-1] = turns[-1]._replace(answer=text)
    return turns[-TURNS:]


def _prompt(turns: list[EarlierTurn], message: str) -> Prompt:
    examples: list[Message] = []
    for question, answer, follow_up, rewrite in _EXAMPLES:
        examples += [_request([EarlierTurn(question, answer)], follow_up), {"role": "assistant", "content": rewrite}]
    return Prompt(_INSTRUCTIONS, [_request(turns, message)], examples=examples)


def _request(turns: list[EarlierTurn], message: str) -> Message:
    earlier = "".join(f"Question: {turn.question}\nAnswer: {turn.answer}\n" for turn in turns)
    return {"role": "user", "content": f"{earlier}Next message: {message}\nFull question:"}


def _is_faithful(rewrite: str, turns: list[EarlierTurn], message: str) -> bool:
    """Whether the rewrite is one short line that keeps the message's codes and some words, and invents no code."""
    if not rewrite or "\n" in rewrite or len(rewrite) > len(message) + ADDED_CHARS:
        return False
    conversation = "\n".join([*(text for turn in turns for text in turn), message])
    if not all(code.is_in(rewrite) for code in codes_in(message)):
        return False
    if _EXAMPLE_PLACE in rewrite or not all(code.is_in(conversation) for code in codes_in(rewrite)):
        return False
    typed = _long_word_stems(message)
    return not typed or any(stem[:3] in rewrite.casefold() for stem in typed)


def _with_earlier_codes(rewrite: str, turns: list[EarlierTurn], message: str) -> str:
    """Appends the last full question's codes to a rewrite that continues that question but names no code."""
    subject = _last_full_question(turns)
    borrows = (_long_word_stems(rewrite) - _long_word_stems(message)) & _long_word_stems(subject)
    if codes_in(rewrite) or not (borrows or (_is_fragment(rewrite) and rewrite.endswith("?"))):
        return rewrite
    return " ".join((rewrite, *(code.written for code in codes_in(subject))))


def _fallback_question(turns: list[EarlierTurn], message: str) -> str:
    """Joins a fragment to the last full question, unless the fragment has a code and so a subject of its own."""
    if not _is_fragment(message) or codes_in(message):
        return message
    return f"{_last_full_question(turns)} {message}".strip()


def _last_full_question(turns: list[EarlierTurn]) -> str:
    asked = (turn.question for turn in reversed(turns))
    return next((question for question in asked if codes_in(question) or not _is_fragment(question)), "")


def _long_word_stems(text: str) -> set[str]:
    """Short words are left out: they are mostly grammar, which a rewrite is free to change."""
    return {stem_of(word) for word in WORD.findall(text) if len(word) > 4}


def _is_fragment(message: str) -> bool:
    return len(WORD.findall(message)) <= FRAGMENT_WORDS
