"""A Dify flow while it is being drawn: what its converters ask of it."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from graphs.engine.graph import End
from graphs.engine.phrases import Phrase, _
from graphs.engine.shapes import Malformed
from graphs.engine.values import Value
from graphs.importers.data import Data
from graphs.importers.dify.blocks import ON_FAILURE, ONWARD, Block, bound_to_follow, selectors_in
from graphs.importers.dify.references import CONTEXT, NOTHING, Ref, Selector, as_a_text, in_a_prompt, pieces_of
from graphs.importers.drawing import ENTRY, MESSAGE, Drawing, NoCounterpart
from graphs.importers.ordering import in_order
from graphs.importers.secrets import MARK
from graphs.importers.writing import as_name, free_name, literal, verbatim

Converter = Callable[["Flow", Block], None]

_OF_THE_CANVAS = ("selected", "width", "height", "isInIteration", "isInLoop", "iteration_id", "loop_id", "paramSchemas")
_FILE_FIELDS = ("name", "size", "mime_type", "url")


class Flow:
    def __init__(self, drawing: Drawing, blocks: dict[str, Block], convert: Converter, is_a_chat: bool) -> None:
        self.drawing = drawing
        self.is_a_chat = is_a_chat
        self.blocks = blocks
        self.names: dict[tuple[str, str], Ref] = {}  # of `sys`, `env` and `conversation`
        self.environment: dict[str, str] = {}  # the text of each `env.NAME`
        self.answered: set[Block] = set()  # those that are wired straight to an Exit
        self.joined_ends: list[Block] = []  # several Ends that all run, and so give one value
        self._convert = convert
        self._inlets: dict[Block, list[End]] = {}
        self._read = {
            (selector[0], selector[1])
            for block in blocks.values()
            for selector in selectors_in({key: value for key, value in block.data.mapping.items() if key != "context"})
            if len(selector) > 1
        }
        contexts = (each for block in blocks.values() for each in selectors_in(block.data["context"].value))
        self._contexts = {(selector[0], selector[1]) for selector in contexts if len(selector) > 1}

    def is_read(self, node: str, name: str) -> bool:
        """Other than as a model's context."""
        return (node, name) in self._read

    def names_read_from(self, node: str) -> set[str]:
        return {name for owner, name in self._read | self._contexts if owner == node}

    def draw_within(self, parent: Block | None, first: Block, inlet: list[End]) -> list[Block]:
        """Returns the blocks. `inlet` starts the first."""
        members = [block for block in self.blocks.values() if block.parent is parent and block.kind != "note"]
        self._inlets[first] = inlet
        for block in in_order({block: [source for source, _handle in block.sources] for block in members}):
            earlier = [source for source, _handle in block.sources if source.outlets is not None]
            block.follow([parent] if parent and block is first else earlier)
            block.is_reached |= block is first and not parent
            block.key = block.key or self.drawing.new_id(block.title, block.kind)
            self._draw(block)
        return members

    def triggers(self, block: Block) -> list[End]:
        ends = [end for source, handle in block.sources for end in (source.outlets or {}).get(handle, ())]
        return list(dict.fromkeys([*self._inlets.get(block, ()), *ends]))

    def step(self, block: Block, kind: str, after: list[End] | None = None, /, **settings: Value) -> str:
        """The node that stands for the block."""
        self.drawing.put(block.key, kind, block.title, block.place, **settings)
        self._start(block.key, self.triggers(block) if after is None else after)
        block.outlets = {ONWARD: [End(block.key, "output")]}
        return block.key

    def extra(self, block: Block, kind: str, title: Phrase, after: list[End], /, **settings: Value) -> End:
        """One more step that the block needs."""
        key = self.drawing.put(self.drawing.new_id(f"{block.key} {kind}"), kind, title, None, **settings)
        self._start(key, after)
        return End(key, "output")

    def ref(self, reader: Block, selector: Selector) -> Ref:
        if len(selector) < 2:
            return NOTHING
        owner, name, *path = selector
        ref = self.names.get((owner, name)) or self._output(reader, owner, name)
        for key in path:
            if ref.kind == "file" and key not in _FILE_FIELDS:
                self.drawing.missing(reader.key, _("It reads %(name)s, which has no counterpart.", name=f"file.{key}"))
            ref = ref.at(key)
        return ref

    def template(self, reader: Block, text: str, write: Callable[[Ref], str] = in_a_prompt, context: str = "") -> str:
        def written(piece: str | Selector) -> str:
            if isinstance(piece, str):
                return verbatim(piece)
            if piece == CONTEXT:
                return context
            ref = self.ref(reader, piece)
            return MARK if ref.name == literal(MARK) else write(ref)

        return "".join(map(written, pieces_of(text)))

    def text_expression(self, reader: Block, text: str) -> str:
        """Gives what `template` prints."""
        parts = [
            literal(each) if isinstance(each, str) else as_a_text(self.ref(reader, each)) for each in pieces_of(text)
        ]
        return f"({' ~ '.join(parts)})" if len(parts) > 1 else "".join(parts) or "''"

    def named_refs(self, reader: Block, rows: Data) -> Mapping[str, Ref]:
        return {row["variable"].text: self.ref(reader, row["value_selector"].texts) for row in rows if row["variable"]}

    def _start(self, key: str, triggers: list[End]) -> None:
        """A While loop here has no value to pass on, since its variables are state."""
        follows_a_loop = any(self.drawing.cards[end.node].type == "while_loop" for end in triggers)
        self.drawing.wire_all(triggers, key, "event" if follows_a_loop else "input")

    def _output(self, reader: Block, owner: str, name: str) -> Ref:
        source = self.blocks.get(owner)
        outermost = source
        while outermost and outermost.parent and outermost not in reader.ancestors | {reader}:
            outermost = outermost.parent
        if not source or (outermost not in reader.ancestors and outermost is not reader):
            if owner == "sys":
                self.drawing.missing(reader.key, _("It reads %(name)s, which has no counterpart.", name=f"sys.{name}"))
            elif source and source.parent is reader.parent and source in reader.certain - bound_to_follow({reader}):
                name = f"{source.title}.{name}"
                self.drawing.missing(
                    reader.key, _("It reads %(name)s from another branch. Wire that before it.", name=name)
                )
            else:
                self.drawing.changed(
                    reader.key,
                    _(
                        "It read %(name)s, which does not come before it, so it reads nothing.",
                        name=f"{source.title if source else owner}.{name}",
                    ),
                )
            return NOTHING
        if ref := source.outputs.get(name):
            is_in_doubt = ref.group in ("steps", "state") and source not in reader.certain
            return replace(ref, may_be_skipped=ref.may_be_skipped or is_in_doubt)
        if self.drawing.cards.get(source.key) and self.drawing.cards[source.key].type == "missing_step":
            return Ref("steps", source.key, may_be_skipped=True)
        self.drawing.missing(
            reader.key, _("It reads %(name)s, which has no counterpart.", name=f"{source.title}.{name}")
        )
        return NOTHING

    def _draw(self, block: Block) -> None:
        try:
            self._convert(self, block)
        except Malformed as error:
            self.mark(block, _("Its settings cannot be read: %(cause)s.", cause=error))
        except NoCounterpart as lack:
            self.mark(block, lack.reason)
        for source, handle in block.sources:
            if source.outlets is None or source is block:
                self.drawing.missing(block.key, _("A wire that leads back to it was left out. Draw a loop instead."))
            elif handle not in source.outlets and handle == "__timeout":
                self.drawing.missing(
                    source.key, _("A question here waits for ever, so its branch for a timeout never runs.")
                )

    def mark(self, block: Block, reason: Phrase) -> None:
        cases: dict[str, str] = {}
        for handle in dict.fromkeys(handle for _target, handle in block.targets if handle not in (ONWARD, ON_FAILURE)):
            cases[handle] = free_name(as_name(handle) or "case", cases.values())
        original = {key: value for key, value in block.data.mapping.items() if key not in _OF_THE_CANVAS}
        key = block.key if block.key not in ("", ENTRY) else self.drawing.new_id(block.title, block.kind)
        self.drawing.mark(
            key, "missing_step", block.title, block.place, reason, original=original, cases=[*cases.values()]
        )
        self.drawing.wire_all([MESSAGE] if block.key == ENTRY else self.triggers(block), key)
        sources = ((self.blocks.get(selector[0]), selector) for selector in selectors_in(original))
        if read := {selector[0]: source.title for source, selector in sources if source}:
            names = ", ".join(f"{title} ({their_id})" for their_id, title in read.items())
            self.drawing.changed(key, _("Its original settings read: %(names)s.", names=names))
        ports = {ONWARD: "output", ON_FAILURE: "error"} | {handle: f"case_{name}" for handle, name in cases.items()}
        block.key, block.outputs = key, {}
        block.outlets = {handle: [End(key, port)] for handle, port in ports.items()}
