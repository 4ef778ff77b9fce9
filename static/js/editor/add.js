// Adding nodes: by type, from the search list, or at the loose end of a wire.
import { $, $$ } from "../lib/dom.js";
import { boundsOf, boxOf, canvas, cards, overlap, snapped } from "./board.js";
import { edit } from "./outbox.js";
import { pick } from "./picker.js";
import { select } from "./selection.js";
import { middleOf, reveal, visible } from "./viewport.js";

export const CARD = { width: 180, height: 140 };

/** The nearest place to `point` at which something of this size covers no card. */
export function freePlace(point, { width, height } = CARD) {
  const boxes = [...cards.keys()].map(boxOf);
  const middle = middleOf(visible());
  const { x, y } = point ?? { x: middle.x - width / 2, y: middle.y - height / 2 };
  for (let step = 0; ; step++) {
    const place = { x, y: y + Math.ceil(step / 2) * (step % 2 ? 40 : -40) };
    const room = { x: place.x - 20, y: place.y - 20, width: width + 40, height: height + 40 };
    if (!boxes.some((box) => overlap(room, box))) return place;
  }
}

let presses = 0;
canvas.addEventListener("pointerdown", () => presses++);

/** Posts an operation that creates nodes, then selects and shows them, unless the user has gone on to something else. */
export async function create(operation, { x, y }) {
  const [focused, pressesBefore] = [document.activeElement, presses];
  const { created = [] } = await edit({ ...operation, position: [snapped(x), snapped(y)] });
  const nodes = created.filter((key) => cards.has(key));
  if (!nodes.length || presses !== pressesBefore) return;
  select(nodes);
  reveal(boundsOf(nodes));
  // Unless the user has moved on. A closed dialog may leave the focus with the body.
  if ([focused, document.body].includes(document.activeElement)) cards.get(nodes[0]).focus({ preventScroll: true });
}

/** `wiring` names a port to wire the new node to; `fits` then tells which kinds of port would do. */
export function nodeOptions(point, wiring = {}, fits = null) {
  const kinds = (entry) => entry.dataset[wiring.side === "output" ? "inputs" : "outputs"].split(" ");
  return $$("#palette [data-type]").filter((entry) => !fits || kinds(entry).some(fits)).map((entry) => ({
    icon: $(".icon", entry),
    title: entry.textContent.trim(),
    detail: entry.title,
    words: entry.dataset.type,
    role: entry.dataset.role,
    choose: () => create({ op: "add", type: entry.dataset.type, ...wiring }, point),
  }));
}

export const offerNodes = (point = freePlace()) => pick(nodeOptions(point));
