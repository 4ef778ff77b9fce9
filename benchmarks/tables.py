"""SQL on a workbook, against bare calamine and DuckDB: `python -m benchmarks.tables`.

Each side is a process of its own that reads the workbook and totals it by month. Provod's also stores the table, and
then answers a second question. Memory is that of the largest process.
"""

import asyncio
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIZES = (20_000, 100_000, 200_000, 1_000_000)
ROUNDS = 3
BY_MONTH = "select strftime(date, '%Y-%m') as month, sum(amount) as total from sales group by 1 order by 1"


def bare(path: str) -> tuple[float, float, list[float]]:
    """The quickest way that we know from one library to the other. It looks for no header, and checks no type."""
    start = time.perf_counter()
    import gc

    import duckdb
    import msgspec
    from python_calamine import CalamineWorkbook

    gc.disable()
    header, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    row_type = msgspec.defstruct("Row", header, gc=False)
    with tempfile.NamedTemporaryFile() as file:
        file.write(msgspec.json.Encoder().encode_lines(row_type(*row) for row in rows))
        file.flush()
        database = duckdb.connect()
        database.execute("create table sales as from read_json(?)", [file.name])
    totals = [round(total, 2) for _month, total in database.execute(BY_MONTH).fetchall()]
    return time.perf_counter() - start, 0, totals


async def provod(path: str) -> tuple[float, float, list[float]]:
    from tests.support.graphs import node
    from tests.support.running import Talk
    from tests.tables.files import THROUGH, send

    talk, content = Talk(THROUGH, it=node("sql", query=BY_MONTH)), Path(path).read_bytes()
    start = time.perf_counter()
    first = await send(talk, {"sales.xlsx": content})
    middle = time.perf_counter()
    assert (await talk.say("again")).value == first.value
    return middle - start, time.perf_counter() - middle, [row["total"] for row in first.value]


def measured(side: str, path: Path) -> list:
    return json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks.tables", side, path]))


def main() -> None:
    print("| Rows | Bare, s | Provod, s | Ratio | Second question, s | Bare, MB | Provod, MB |")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            # In a process of its own, since a child's peak of memory begins at its parent's.
            make = f"from benchmarks.tables import write; write({size}, {folder!r})"
            subprocess.run([sys.executable, "-c", make], check=True)
            rounds = [
                [measured(side, Path(folder, "sales.xlsx")) for side in ("bare", "provod")] for _ in range(ROUNDS)
            ]
        assert all(theirs[2] == ours[2] for theirs, ours in rounds), "the totals differ"
        theirs, ours = ([statistics.median(each[side][at] for each in rounds) for at in (0, 1, 3)] for side in (0, 1))
        times = f"{theirs[0]:.2f} | {ours[0]:.2f} | {ours[0] / theirs[0]:.2f} | {ours[1]:.2f}"
        print(f"| {size:,} | {times} | {theirs[2]:.0f} | {ours[2]:.0f} |")


def write(size: int, folder: str) -> None:
    from tests.tables.files import sales, workbook

    Path(folder, "sales.xlsx").write_bytes(workbook(sales(size)))


if __name__ == "__main__":
    if sys.argv[1:]:
        figures = bare(sys.argv[2]) if sys.argv[1] == "bare" else asyncio.run(provod(sys.argv[2]))
        peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        print(json.dumps([*figures, peak / 1024]))
    else:
        main()
