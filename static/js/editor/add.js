// Adding nodes: by type, from the search list, or at the loose end of a wire.
import { $, $$, hear, on } from "../lib/dom.js";
import { boundsOf, boxOf, canvas, cards, overlap, readonly, snapped } from "./board.js";
import {
  focusInspector,
  handOverCaughtKeys,
  isCatchingKeys,
  rescueCaughtKeys,
  takeCaughtKeys,
  typeInto,
} from "./inspector.js";
import { edit } from "./outbox.js";
import { pick } from "./picker.js";
import { onlySelected, select } from "./selection.js";
import { middleOf, reveal, visible } from "./viewport.js";

export const CARD = { width: 180, height: 140 };
const GAP = 80; // room for a wire
const STEP = 40;
const CLEARANCE = 20;

const coming = new Set(); // where nodes will be that the server has not yet added
let awaited = null; // the nodes that were added last, until they arrive or the user goes on to something else

/** While new nodes are on their way, the keys are meant for them: a promise of whether they get the selection. */
export const arrival = () => awaited?.isSelected;

function stopAwaiting() {
  if (awaited) awaited.typed = takeCaughtKeys();
  awaited = null;
}

/** Graphs read from left to right, so a new node goes to the right of the last one, if that is in sight. */
function usualPlace({ width, height }) {
  const last = [...coming].at(-1) ?? (cards.has(onlySelected()) && boxOf(onlySelected()));
  if (last && overlap(last, visible())) return { x: last.x + last.width + GAP, y: last.y };
  const middle = middleOf(visible());
  return { x: middle.x - width / 2, y: middle.y - height / 2 };
}

/** The nearest place to `point` at which something of this size covers no card. */
export function freePlace(point, size = CARD) {
  const boxes = [...[...cards.keys()].map(boxOf), ...coming];
  const { x, y } = point ?? usualPlace(size);
  const room = { x: x - CLEARANCE, width: size.width + 2 * CLEARANCE, height: size.height + 2 * CLEARANCE };
  for (let tries = 0; ; tries++) {
    const place = { x, y: y + Math.ceil(tries / 2) * (tries % 2 ? STEP : -STEP) };
    if (!boxes.some((box) => overlap({ ...room, y: place.y - CLEARANCE }, box))) return place;
  }
}

/** Shows an outline until the node is there, so that nobody who is offline adds it twice. Resolves with the new ids. */
export async function post(operation) {
  const [x, y] = operation.position;
  const box = { x, y, ...CARD };
  const outline = Object.assign(document.createElement("div"), { className: "coming" });
  outline.textContent = $$("#palette [data-type]").find(({ dataset }) => dataset.type === operation.type)?.textContent;
  outline.style.translate = `${x}px ${y}px`;
  $("#cards").append(outline);
  coming.add(box);
  const { created = [] } = await edit(operation);
  coming.delete(box);
  outline.remove();
  return created.filter((key) => cards.has(key));
}

/** Creates nodes, then selects and shows them, unless the user has gone on to something else. */
export function create(operation, { x, y }) {
  if (readonly) return;
  stopAwaiting();
  handOverCaughtKeys();
  canvas.focus({ preventScroll: true }); // on the palette or a port, Enter would add or wire again
  const mine = { typed: "" };
  awaited = mine;
  mine.isSelected = createAndSelect({ ...operation, position: [snapped(x), snapped(y)] }, mine);
}

async function createAndSelect(operation, mine) {
  const isOne = operation.op === "add";
  const made = await post({ ...operation, ...(isOne && { with_model: true }) });
  const nodes = isOne ? made.slice(0, 1) : made; // and not the LLM that may have come with it
  if (awaited !== mine) {
    typeInto(nodes.length === 1 && nodes[0], mine.typed);
    return false;
  }
  awaited = null;
  if (!nodes.length) {
    rescueCaughtKeys();
    return false;
  }
  select(nodes);
  reveal(boundsOf(made));
  if (isCatchingKeys()) nodes.length === 1 ? focusInspector() : rescueCaughtKeys();
  else if ([canvas, document.body].includes(document.activeElement)) cards.get(nodes[0]).focus({ preventScroll: true });
  return true;
}

/** `wiring` names a port to wire the new node to; `fits` then tells which kinds of port would do. */
export function nodeOptions(point, wiring = {}, fits = null) {
  const kinds = (entry) => entry.dataset[wiring.side === "output" ? "inputs" : "outputs"].split(" ");
  const entries = $$("#palette [data-type]").filter((entry) => !fits || kinds(entry).some(fits));
  return entries.map((entry) => ({
    icon: $(".icon", entry),
    title: entry.textContent.trim(),
    detail: entry.title,
    words: entry.dataset.type,
    role: entry.dataset.role,
    choose: () => create({ op: "add", type: entry.dataset.type, ...wiring }, point ?? freePlace()),
  }));
}

export const offerNodes = (point) => pick(nodeOptions(point));

canvas.addEventListener("pointerdown", stopAwaiting);
on("focusin", "[data-field]", stopAwaiting);
hear("selected", stopAwaiting);
