"""The fault script's people in Telegram and Slack, and the count of what became of their messages."""

import asyncio
import json
import random
from collections import Counter
from itertools import count

from tests.support.messengers.stand_in import StandIn
from tests.support.server import Installation

SENDERS = range(1, 4)
MOST_UNANSWERED = 4  # of one sender's messages, so that some always wait their turn
SETTLE_SECONDS = 90
READ_RUNS = """
import json
from chat.models import Run
runs = Run.objects.filter(conversation__origin=%r).order_by("conversation", "number")
print(json.dumps([[run.writer["id"], run.question, run.status] for run in runs]))
"""


class Writers:
    """Every third message is repeated by the messenger, and now and then it answers a call with 429."""

    def __init__(self, messenger: StandIn, ending: str, seed: int) -> None:
        self.messenger, self._ending, self._dice = messenger, ending, random.Random(seed)
        self._written: dict[int, list[str]] = {sender: [] for sender in SENDERS}

    async def write(self, done: asyncio.Event) -> None:
        for number in count():
            if done.is_set():
                return
            sender = self._dice.choice(SENDERS)
            if len(self._unanswered(sender)) < MOST_UNANSWERED:
                self._written[sender].append(text := f"{self.messenger.kind}{number}")
                self.messenger.say(sender, text)
                if number % 3 == 0:
                    self.messenger.repeat()
                if number % 7 == 0:
                    self.messenger.trouble(self._dice.choice(["send", "edit"]), 429)
            await asyncio.sleep(0.4)

    def _answered(self, sender: int) -> list[str]:
        texts = self.messenger.texts(sender)
        return [text.removesuffix(self._ending) for text in texts if text.endswith(self._ending)]

    def _unanswered(self, sender: int) -> set[str]:
        return set(self._written[sender]) - set(self._answered(sender))

    async def count(self, installation: Installation) -> tuple[dict[str, int], dict[str, int]]:
        """What was done, and what went wrong. No messenger can be told to drop a reply that is sent again."""
        for _second in range(SETTLE_SECONDS):
            if not any(map(self._unanswered, SENDERS)):
                break
            await asyncio.sleep(1)
        name = self.messenger.kind.title()
        printed = await asyncio.to_thread(installation.command, "shell", "--command", READ_RUNS % self.messenger.kind)
        runs = json.loads(printed.stdout.splitlines()[-1])
        written, ran = (
            Counter(text for texts in self._written.values() for text in texts),
            Counter(run[1] for run in runs),
        )
        shown = sum(len(self.messenger.messages(sender)) - 1 for sender in SENDERS)  # less the notice that it is kept
        done = {
            f"{name}: messages written": written.total(),
            f"{name}: replies sent again after a kill": shown - written.total(),
        }
        in_runs = {it: [text for who, text, _status in runs if who == self.messenger.id_of(it)] for it in SENDERS}
        return done, {
            f"{name}: messages lost": (written - ran).total(),
            f"{name}: messages run twice": (ran - written).total(),
            f"{name}: answers missing": sum(len(self._unanswered(sender)) for sender in SENDERS),
            f"{name}: chats out of order": sum(
                not self._written[it] == in_runs[it] == list(dict.fromkeys(self._answered(it))) for it in SENDERS
            ),
            f"{name}: calls against its rules": len(self.messenger.violations),
        }
