"""The nodes of a Dify file, and what its edges imply."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from graphs.engine.graph import End
from graphs.engine.shapes import Malformed
from graphs.engine.values import Value
from graphs.importers.arranging import FARTHEST, Place
from graphs.importers.data import Data
from graphs.importers.dify.references import Ref, Selector, pieces_of
from graphs.importers.drawing import check_size

ONWARD, ON_FAILURE = "source", "fail-branch"  # handles
SCALE = (0.86, 1.5)  # Dify's cards are wider and lower
_CONTAINERS = ("iteration", "loop")


@dataclass(eq=False)
class Block:
    id: str
    kind: str
    data: Data
    place: Place | None
    parent: "Block | None" = None
    sources: list[tuple["Block", str]] = field(default_factory=list)  # with the handle of each
    targets: list[tuple["Block", str]] = field(default_factory=list)
    # Filled in as it is drawn
    key: str = ""
    outlets: dict[str, list[End]] | None = None  # by handle
    outputs: dict[str, Ref] = field(default_factory=dict)
    ancestors: set["Block"] = field(default_factory=set)
    preceded_by: set["Block"] = field(default_factory=set)  # on every way to it
    is_reached: bool = False

    @property
    def title(self) -> str:
        return self.data["title"].text

    @cached_property
    def certain(self) -> set["Block"]:
        """Those that run whenever it does."""
        return bound_to_follow(self.preceded_by | {self})

    def follow(self, earlier: list["Block"]) -> None:
        """Takes note of what comes before it."""
        self.ancestors = set(earlier).union(*(each.ancestors for each in earlier))
        ways = [each.preceded_by | {each} for each in earlier if each.is_reached]
        self.is_reached, self.preceded_by = bool(ways), set.intersection(*ways) if ways else set()


def bound_to_follow(blocks: set[Block]) -> set[Block]:
    """These, and all that no branch parts from them."""
    reached, pending = set(blocks), list(blocks)
    while pending:
        block = pending.pop()
        for target, handle in block.targets:
            if handle == ONWARD and block.data["error_strategy"].value != ON_FAILURE and target not in reached:
                reached.add(target)
                pending.append(target)
    return reached


def blocks_in(graph: Data) -> dict[str, Block]:
    nodes, edges = list(graph["nodes"]), list(graph["edges"])
    check_size(nodes, edges)
    blocks = {node["id"].text: _block(node) for node in nodes}
    if len(blocks) < len(nodes):
        raise Malformed("two nodes have one id")
    for node in nodes:
        named = (node["parentId"], node["data"]["iteration_id"], node["data"]["loop_id"])
        parents = (blocks.get(each.text) for each in named)
        blocks[node["id"].text].parent = next((each for each in parents if each and each.kind in _CONTAINERS), None)
    places = {block: _on_the_canvas(block) for block in blocks.values()}
    for block, place in places.items():
        block.place = place
    for edge in edges:
        source, target = blocks.get(edge["source"].text), blocks.get(edge["target"].text)
        if source and target:  # Dify leaves the edges of a deleted node behind
            handle = edge["sourceHandle"].text.replace("success-branch", ONWARD) or ONWARD
            source.targets.append((target, handle))
            target.sources.append((source, handle))
        elif "viewport" not in graph.mapping:  # it stands after the last node
            raise Malformed("a wire leads to a node that the file lacks")
    return blocks


def selectors_in(value: Value) -> Iterator[Selector]:
    """Perhaps more than there are, since any list of texts may be one."""
    if isinstance(value, str):
        yield from (piece for piece in pieces_of(value) if isinstance(piece, list))
    elif isinstance(value, list) and len(value) > 1 and not any(isinstance(each, list | dict) for each in value):
        yield list(map(str, value))
    elif isinstance(value, list | dict):
        for each in value.values() if isinstance(value, dict) else value:
            yield from selectors_in(each)


def _block(node: Data) -> Block:
    kind = "note" if node["type"].text == "custom-note" else node["data"]["type"].text
    if not (node["id"].text and kind):
        raise Malformed("a node has no id or no type")
    x, y = (node["position"][axis].number(-FARTHEST / 100, FARTHEST / 10) for axis in "xy")
    place = None if x is None or y is None else (x * SCALE[0], y * SCALE[1])
    return Block(node["id"].text, kind, node["data"], place)


def _on_the_canvas(block: Block) -> Place | None:
    """Within a container, a place is counted from the container's."""
    chain = [block]
    while parent := chain[-1].parent:
        if len(chain) > 8:
            raise Malformed("its loops hold one another")
        chain.append(parent)
    places = [each.place for each in chain if each.place]
    return (sum(x for x, _y in places), sum(y for _x, y in places)) if block.place else None
