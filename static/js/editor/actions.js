// Named actions, and the buttons that call them.
import { $, on } from "../lib/dom.js";
import { arrival, create, freePlace, offerNodes } from "./add.js";
import { boundsOf, canvas, cards, elementOf, endsOf, keyOf, nodeOf, readonly } from "./board.js";
import { copy, duplicate, paste } from "./clipboard.js";
import { closeDrawer } from "./drawer.js";
import { catchKeys, focusInspector } from "./inspector.js";
import { nudge } from "./move.js";
import { edit } from "./outbox.js";
import { toggleOverview, unfold } from "./panels.js";
import { pick } from "./picker.js";
import { showProblems } from "./problems.js";
import { onlySelected, select, selectedNodes, selectedWires, selection } from "./selection.js";
import { fit, reveal, setView, view, zoomBy } from "./viewport.js";

const focusedThing = () => document.activeElement.closest("[data-node], [data-wire]");
/** Tab selects what it reaches. These stay selected when it moves on. */
export const kept = new Set();
export const show = (key) => reveal(boundsOf(cards.has(key) ? [key] : endsOf(key).map(nodeOf)));
const deletion = () => ({ op: "delete", nodes: selectedNodes(), wires: selectedWires() });

export function goTo(key) {
  select([key]);
  show(key);
  elementOf(key).focus({ preventScroll: true });
}

function arrow(dx, dy) {
  if (readonly || !selectedNodes().length) return setView({ x: view.x - dx * 60, y: view.y - dy * 60 });
  nudge(dx * 20, dy * 20);
  if (onlySelected()) show(onlySelected());
}

function addNote() {
  if (readonly) return;
  create({ op: "add", type: "note" }, freePlace());
  catchKeys();
}

export const ACTIONS = {
  add: () => readonly || offerNodes(),
  note: addNote,
  delete: () => selection.size && edit(deletion()),
  undo: () => edit({ op: "undo" }),
  redo: () => edit({ op: "redo" }),
  arrange: () => edit({ op: "arrange" }).then(fit),
  copy,
  paste,
  duplicate,
  fit,
  async cut() {
    const operation = deletion();
    if (await copy()) edit(operation);
  },
  selectAll: () => select(cards.keys()),
  keep() {
    if (focusedThing()) kept.add(keyOf(focusedThing()));
  },
  clear() {
    select([]);
    canvas.focus();
  },
  inspect() {
    if (arrival()) return catchKeys();
    if (focusedThing()) select([keyOf(focusedThing())]);
    focusInspector();
  },
  goTo: () =>
    pick(
      [...cards].map(([id, card]) => ({
        icon: $(".icon", card),
        title: id,
        detail: $("b", card).textContent,
        role: card.dataset.role,
        choose: () => goTo(id),
      })),
    ),
  message() {
    unfold("chat");
    $("[name=message]").focus();
  },
  zoomIn: () => zoomBy(1.25),
  zoomOut: () => zoomBy(0.8),
  left: () => arrow(-1, 0),
  right: () => arrow(1, 0),
  up: () => arrow(0, -1),
  down: () => arrow(0, 1),
  help: () => $("#keys").showModal(),
  closeDrawer,
  showProblems,
  overview: toggleOverview,
};

on("click", "[data-action]", (button) => ACTIONS[button.dataset.action]());
on("click", "[data-reveal]", (button) => goTo(button.dataset.reveal));
