"""The built-in multilingual embedder: `python -m benchmarks.embedding [REVISION]`.

It embeds this project's manual and its Russian catalogue as Provod does, and on onnxruntime in plain floats. Given a
Git revision, it also runs that revision's encoder, which is then the yardstick for speed and for the vectors.
"""

import re
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np

from graphs.documents.chunks import PASSAGE_CHARS, passages_of
from graphs.providers.builtin import MULTILINGUAL_MODEL
from graphs.providers.builtin.downloads import Downloader
from graphs.providers.builtin.encoder import Encoder
from graphs.providers.builtin.encoder_server import EXACT_TOKENS, MAX_TOKENS
from graphs.providers.scoring import EMBEDDING_BATCH

ROOT = Path(__file__).parents[1]
SIZES = (PASSAGE_CHARS, 200)
ROUNDS = 3


def batches_of(size: int) -> list[list[str]]:
    """One in English and one in Russian."""
    manual = "\n\n".join(path.read_text() for path in sorted((ROOT / "docs").glob("*.md")))
    catalogue = (ROOT / "locale/ru/LC_MESSAGES/django.po").read_text()
    russian = " ".join(re.findall(r'^msgstr "(.{40,})"$', catalogue, re.MULTILINE))
    return [[text for _page, text in passages_of([(None, each)], size)][:EMBEDDING_BATCH] for each in (manual, russian)]


def encoder_at(revision: str) -> type[Encoder]:
    module = ModuleType("earlier_encoder")
    exec(
        subprocess.check_output(["git", "show", f"{revision}:graphs/providers/builtin/encoder.py"], cwd=ROOT),
        vars(module),
    )
    return module.Encoder


def measure(encoder: Encoder, batches: list[list[str]]) -> tuple[float, float, np.ndarray]:
    """Seconds by the clock, seconds of processor time, and the vectors."""
    clock, processor = time.perf_counter(), time.process_time()
    vectors = [vector for batch in batches for vector in encoder.embed(batch)]
    return time.perf_counter() - clock, time.process_time() - processor, np.array(vectors)


def main(*revisions: str) -> None:
    arguments = (MULTILINGUAL_MODEL, Downloader(lambda state, **fields: None), MAX_TOKENS["embedding"])
    current = partial(Encoder, *arguments)
    encoders = {revision: encoder_at(revision)(*arguments) for revision in revisions}
    encoders |= {"floats": current(MAX_TOKENS["embedding"]), "provod": current(EXACT_TOKENS[MULTILINGUAL_MODEL])}
    print("characters  encoder     passages a second  against the first  the same, by processor time  lowest cosine")
    for size in SIZES:
        batches = batches_of(size)
        rounds = [[measure(encoder, batches) for encoder in encoders.values()] for _round in range(ROUNDS)]
        best = [min(runs, key=lambda run: run[0]) for runs in zip(*rounds, strict=True)]
        first_clock, first_processor, first_vectors = best[0]
        for name, (clock, processor, vectors) in zip(encoders, best, strict=True):
            cosine = (vectors * first_vectors).sum(axis=1).min()
            ratios = f"{first_clock / clock:19.2f}{first_processor / processor:29.2f}"
            print(f"{size:10}  {name:10}{len(vectors) / clock:19.1f}{ratios}{cosine:15.5f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
