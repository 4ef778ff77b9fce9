"""Knowledge as a base grows: `python -m benchmarks.knowledge`.

Cold is the first search, which reads the passages from the database. Embedding the question is left out. The yardstick
is the bare product of one matrix and the vector, taken in the same run. Words are drawn by Zipf's law, as a language's
are.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable

import django
import numpy as np

SIZES = (1_000, 10_000, 100_000)
DIMENSIONS = 384  # the built-in model's
PASSAGES_PER_FILE = 250
WORDS_PER_PASSAGE = 130
VOCABULARY = 50_000
QUERY = "w0 w1 w4 w20 w150 w900 w4000 w20000"  # from the commonest word to a rare one
REPEATS = 21


def milliseconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _repeat in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def measure(size: int) -> tuple[float, float, float, float]:
    from graphs.documents.chunks import PASSAGE_CHARS
    from graphs.knowledge.search import best_of, files_of, unit_vectors
    from graphs.knowledge.words import words_of
    from graphs.models import Document, Passage, Team

    random = np.random.default_rng(size)
    vectors = unit_vectors(random.normal(size=(size, DIMENSIONS)).tolist())
    vocabulary = words_of(" ".join(f"w{rank}" for rank in range(VOCABULARY)))
    odds = 1 / np.arange(1, VOCABULARY + 1)
    base = Team.objects.create(name=str(size)).knowledge_bases.create(name="Benchmark")

    def add_file(part: np.ndarray) -> None:
        document = base.documents.create(name="file.txt", state=Document.State.READY)
        words = random.choice(vocabulary, (len(part), WORDS_PER_PASSAGE), p=odds / odds.sum())
        Passage.objects.bulk_create(
            Passage(document=document, text="x" * PASSAGE_CHARS, vector=vector.tobytes(), words=each.tobytes())
            for vector, each in zip(part, words, strict=True)
        )

    def search() -> object:
        return best_of(base, files_of(base), {("", ""): vectors[0]}, QUERY, 12)

    for part in np.split(vectors, size // PASSAGES_PER_FILE):
        add_file(part)
    cold, warm, product = milliseconds(search, 1), milliseconds(search), milliseconds(lambda: vectors @ vectors[0])
    add_file(vectors[:PASSAGES_PER_FILE])
    return cold, warm, product, milliseconds(search, 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(PROVOD_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="provod.settings")
        django.setup()
        from provod.management.schema import migrate

        migrate()
        print("passages   cold ms   warm ms  cold/warm  warm/product  one more file/warm")
        for size in SIZES:
            cold, warm, product, added = measure(size)
            print(f"{size:8}{cold:10.1f}{warm:10.1f}{cold / warm:11.1f}{warm / product:14.1f}{added / warm:20.1f}")


if __name__ == "__main__":
    main()
