"""Pages of PDF a second: `python -m benchmarks.pdf [PYTHON...]`.

It times the reader's whole process, from its start, on a report that it makes of this project's manual: text, and a
ruled table on every other page. Each PYTHON is that of another installation, which is timed in turns with this one.
"""

import random
import re
import statistics
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

from fpdf import FPDF

PAGES = 110
ROUNDS = 5


def report() -> bytes:
    manual = " ".join(path.read_text() for path in sorted(Path("docs").glob("*.md")))
    words, numbers = cycle(re.findall(r"[A-Za-z]+[.,]?", manual)), random.Random(1)
    made = FPDF()
    made.set_font("helvetica", size=10)
    for page in range(PAGES):
        made.add_page()
        for _paragraph in range(3 if page % 2 else 7):
            made.multi_cell(0, 5, " ".join(next(words) for _word in range(90)), new_x="LMARGIN")
            made.ln(3)
        if page % 2:
            rows = [[next(words), *(f"{numbers.uniform(0, 9999):,.2f}" for _cell in range(4))] for _row in range(20)]
            with made.table([["Item", "Debit", "Credit", "Tax", "Balance"], *rows], line_height=6):
                pass
    return bytes(made.output())


def seconds(python: str, content: bytes) -> float:
    start = time.perf_counter()
    command = [python, "-P", "-m", "graphs.documents.extract", ".pdf", "0", ""]
    read = subprocess.run(command, input=content, capture_output=True, check=True, env={"OPENBLAS_NUM_THREADS": "1"})
    assert read.stdout.count(b"\n") == PAGES + 1, read.stdout[:200]
    return time.perf_counter() - start


def main(*others: str) -> None:
    content, pythons = report(), [sys.executable, *others]
    rounds = [[seconds(python, content) for python in pythons] for _round in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for python, median in zip(pythons, medians, strict=True):
        print(f"{python}: {PAGES / median:.0f} pages a second, {median / medians[0]:.1f} times this one's time")


if __name__ == "__main__":
    main(*sys.argv[1:])
