"""How the editor's speed changes with the size of a graph. Run as `python -m benchmarks.editor`.

Times depend on the machine, so the targets are ratios within one run.
"""

import itertools
import shutil
import statistics
import sys
import tempfile
import time
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from tests.support.graphs import node
from tests.support.pages import Visitor, middle
from tests.support.server import Installation

SIZES = (4, 200, 1_000)
REPEATS = 5
ROW = 25
DRAG_FRAMES = 30
FIRST_LOAD_BYTES = 200_000
SLOWDOWN_AT_200 = 3

# The second frame starts only once the first, with the fitted graph in it, has been drawn.
NOTE_WHEN_INTERACTIVE = """
window.interactive = new Promise((resolve) => new MutationObserver(() => {
  requestAnimationFrame(() => requestAnimationFrame(() => resolve(performance.now())));
}).observe(document, { subtree: true, attributeFilter: ["data-ready"] }));
"""
BYTES_LOADED = """() => ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type))
  .reduce((sum, entry) => sum + entry.transferSize, 0)"""


class Figures(NamedTuple):
    first_load_bytes: int
    interactive_ms: float
    drag_frame_ms: float
    edit_ms: float
    edit_bytes: int


def open_chain(visitor: Visitor, size: int) -> None:
    names = ["start", *(f"step{number}" for number in range(size - 2)), "out"]
    kinds = ["entry", *["template"] * (size - 2), "exit"]
    nodes = {
        name: node(kind) | {"position": [index % ROW * 260, index // ROW * 200]}
        for index, (name, kind) in enumerate(zip(names, kinds, strict=True))
    }
    wires = " ".join(f"{source}.output>{target}.input" for source, target in itertools.pairwise(names))
    visitor.open_graph(wires, **nodes)


def time_load(visitor: Visitor) -> float:
    visitor.page.reload()
    return visitor.page.evaluate("interactive")


def time_drag_frame(visitor: Visitor) -> float:
    x, y = middle(visitor.node("step1"))
    visitor.drag((x, y), (x, y + 20), release=False)
    started = time.perf_counter()
    for frame in range(DRAG_FRAMES):
        visitor.page.mouse.move(x + 20 * (frame % 2), y + 20)  # returns once a frame has taken the move
    elapsed = time.perf_counter() - started
    visitor.page.mouse.up()
    visitor.wait_until_saved()
    return elapsed * 1000 / DRAG_FRAMES


def time_edit(visitor: Visitor) -> tuple[float, int]:
    """From the key that moves a node until the server's answer is on the page; and that answer's size."""
    revision = visitor.page.get_attribute("#editor", "data-revision")
    started = time.perf_counter()
    with visitor.page.expect_response("**/edit/*") as answered:
        visitor.press("ArrowDown")
    visitor.page.evaluate(
        "async (old) => { while (editor.dataset.revision === old) await new Promise(requestAnimationFrame); }", revision
    )
    return (time.perf_counter() - started) * 1000, len(answered.value.body())


def measure(visitor: Visitor, size: int) -> Figures:
    open_chain(visitor, size)
    visitor.context.new_cdp_session(visitor.page).send("Network.clearBrowserCache")
    visitor.reload()
    first_load = visitor.page.evaluate(BYTES_LOADED)
    loads = [time_load(visitor) for _ in range(REPEATS)]
    frame = time_drag_frame(visitor)
    times, sizes = zip(*(time_edit(visitor) for _ in range(REPEATS)), strict=True)
    return Figures(first_load, statistics.median(loads), frame, statistics.median(times), max(sizes))


def measure_all() -> dict[int, Figures]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        installation = Installation(folder)
        try:
            url = installation.serve().url
            installation.add_users("ada")
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            visitor = Visitor(browser.new_context(base_url=url, viewport={"width": 1500, "height": 900}))
            visitor.context.set_default_timeout(120_000)
            visitor.context.add_init_script(NOTE_WHEN_INTERACTIVE)
            visitor.sign_in("ada")
            return {size: measure(visitor, size) for size in SIZES}
        finally:
            installation.close()


def main() -> int:
    results = measure_all()
    smallest = results[SIZES[0]]
    print("nodes  first load   interactive  ratio  drag frame     edit  edit's answer")
    for size, figures in results.items():
        print(
            f"{size:5}  {figures.first_load_bytes / 1000:7.0f} KB  {figures.interactive_ms:9.0f} ms"
            f"  {figures.interactive_ms / smallest.interactive_ms:4.1f}x  {figures.drag_frame_ms:7.0f} ms"
            f"  {figures.edit_ms:4.0f} ms  {figures.edit_bytes:11} B"
        )
    targets = {
        f"The first load is under {FIRST_LOAD_BYTES // 1000} KB": smallest.first_load_bytes < FIRST_LOAD_BYTES,
        f"200 nodes are interactive within {SLOWDOWN_AT_200}x the time of 4": (
            results[200].interactive_ms <= SLOWDOWN_AT_200 * smallest.interactive_ms
        ),
        "An edit's answer does not grow with the graph": results[SIZES[-1]].edit_bytes < 1.1 * smallest.edit_bytes,
    }
    for target, met in targets.items():
        print(f"{'met' if met else 'MISSED'}: {target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
