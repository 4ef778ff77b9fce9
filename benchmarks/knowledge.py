"""Knowledge search as a base grows: `python -m benchmarks.knowledge`.

Cold is the first search, which reads the vectors from the database. Embedding the question is left out. The yardstick
is the bare product of one matrix and the vector, taken in the same run.
"""

import os
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial

import django
import numpy as np

SIZES = (1_000, 10_000, 100_000)
DIMENSIONS = 384  # the built-in model's
PASSAGES_PER_FILE = 250
REPEATS = 21


def milliseconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    times = []
    for _repeat in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1000


def measure(size: int) -> tuple[float, float, float]:
    from graphs.documents.chunks import PASSAGE_CHARS
    from graphs.knowledge.search import nearest, unit_vectors
    from graphs.models import Document, Passage, Team

    vectors = unit_vectors(np.random.default_rng(size).normal(size=(size, DIMENSIONS)).tolist())
    base = Team.objects.create(name=str(size)).knowledge_bases.create(name="Benchmark")
    for part in np.split(vectors, size // PASSAGES_PER_FILE):
        document = base.documents.create(name="file.txt", state=Document.State.READY)
        Passage.objects.bulk_create(
            Passage(document=document, text="x" * PASSAGE_CHARS, vector=vector.tobytes()) for vector in part
        )
    search = partial(nearest, base, vectors[0], 12)
    return milliseconds(search, 1), milliseconds(search), milliseconds(lambda: vectors @ vectors[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(PROVOD_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="provod.settings")
        django.setup()
        from provod.management.support import migrate

        migrate()
        print("passages   cold ms   warm ms  cold/warm  warm/product  warm/smallest")
        smallest = 0.0
        for size in SIZES:
            cold, warm, product = measure(size)
            smallest = smallest or warm
            print(f"{size:8}{cold:10.1f}{warm:10.1f}{cold / warm:11.1f}{warm / product:14.1f}{warm / smallest:15.1f}")


if __name__ == "__main__":
    main()
