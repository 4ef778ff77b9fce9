// Shows what a card has to do with others where no wire is in sight: the steps read by name, and its folded links.
import { $, $$, hear } from "../lib/dom.js";
import { boxOf, canvas, cards, wires, wiresOf } from "./board.js";
import { onlySelected } from "./selection.js";

const layer = $("#reads g");
let hovered = null;

const readBy = (id) => (cards.get(id).dataset.reads?.split(" ") ?? []).filter((other) => cards.has(other));

function arc([source, reader]) {
  const [from, to] = [boxOf(source), boxOf(reader)];
  const [start, end] = [from.x + from.width * 0.6, to.x + to.width * 0.4];
  const top = Math.min(from.y, to.y) - 40 - Math.abs(end - start) / 16;
  const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
  path.setAttribute("d", `M${start} ${from.y}C${start} ${top} ${end} ${top} ${end} ${to.y - 3}`);
  Object.assign(path.dataset, { source, reader });
  return path;
}

function showReads() {
  const id = onlySelected();
  if (!cards.has(id)) return layer.replaceChildren();
  const readers = $$(`[data-reads~="${id}"]`, canvas).map((card) => card.dataset.node);
  const pairs = [...readBy(id).map((source) => [source, id]), ...readers.map((reader) => [id, reader])];
  layer.replaceChildren(...pairs.map(arc));
}

function unfoldLinks() {
  for (const wire of $$("[data-unfolded]", canvas)) wire.removeAttribute("data-unfolded");
  for (const id of [hovered, onlySelected()]) {
    for (const key of wiresOf(id)) wires.get(key).parentNode.setAttribute("data-unfolded", "");
  }
}

canvas.addEventListener("pointerover", ({ target }) => {
  const id = target.closest("[data-node]")?.dataset.node;
  if (id === hovered) return;
  hovered = id;
  unfoldLinks();
});
for (const name of ["selected", "board-moved"]) hear(name, showReads);
for (const name of ["selected", "board-changed"]) hear(name, unfoldLinks);
