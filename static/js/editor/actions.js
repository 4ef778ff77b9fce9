// Named actions, and the keys and buttons that call them.
import { $, on } from "../lib/dom.js";
import { create, freePlace, offerNodes } from "./add.js";
import { boundsOf, canvas, cards, elementOf, endsOf, keyOf, nodeOf, readonly } from "./board.js";
import { copy, duplicate, paste } from "./clipboard.js";
import { closeDrawer } from "./drawer.js";
import { focusInspector, saveTyping } from "./inspector.js";
import { nudge } from "./move.js";
import { edit } from "./outbox.js";
import { unfold } from "./panels.js";
import { pick } from "./picker.js";
import { showProblems } from "./problems.js";
import { onlySelected, select, selectedNodes, selectedWires, selection } from "./selection.js";
import { fit, reveal, setView, view, zoomBy } from "./viewport.js";

const focusedThing = () => document.activeElement.closest("[data-node], [data-wire]");
const show = (key) => reveal(boundsOf(cards.has(key) ? [key] : endsOf(key).map(nodeOf)));
const deletion = () => ({ op: "delete", nodes: selectedNodes(), wires: selectedWires() });

function goTo(key) {
  select([key]);
  show(key);
  elementOf(key).focus({ preventScroll: true });
}

function arrow(dx, dy) {
  if (readonly || !selectedNodes().length) return setView({ x: view.x - dx * 60, y: view.y - dy * 60 });
  nudge(dx * 20, dy * 20);
  if (onlySelected()) show(onlySelected());
}

const ACTIONS = {
  add: () => readonly || offerNodes(),
  note: () => create({ op: "add", type: "note" }, freePlace()).then(focusInspector),
  delete: () => selection.size && edit(deletion()),
  undo: () => edit({ op: "undo" }),
  redo: () => edit({ op: "redo" }),
  arrange: () => edit({ op: "arrange" }).then(fit),
  copy, paste, duplicate, fit,
  async cut() {
    const operation = deletion();
    if (await copy()) edit(operation);
  },
  selectAll: () => select(cards.keys()),
  // Tab selects what it reaches, so this keeps what has focus selected when Tab moves on.
  keep() { if (focusedThing()) kept.add(keyOf(focusedThing())); },
  clear() {
    select([]);
    canvas.focus();
  },
  inspect() {
    if (focusedThing()) select([keyOf(focusedThing())]);
    focusInspector();
  },
  goTo: () => pick([...cards].map(([id, card]) => (
    { icon: $(".icon", card), title: id, detail: $("b", card).textContent, role: card.dataset.role, choose: () => goTo(id) }
  ))),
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
  closeDrawer, showProblems,
};

const KEYS = {
  a: "add", n: "note", g: "goTo", f: "fit", l: "arrange", m: "message", s: "keep", "?": "help",
  "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", Delete: "delete", Backspace: "delete", Escape: "clear", Enter: "inspect",
  ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down",
  "Ctrl+a": "selectAll", "Ctrl+c": "copy", "Ctrl+x": "cut", "Ctrl+v": "paste", "Ctrl+d": "duplicate",
  "Ctrl+z": "undo", "Ctrl+Shift+z": "redo", "Ctrl+y": "redo",
};

/** On a layout without Latin letters, a key counts as the letter at its place. */
function chord({ key, code, ctrlKey, metaKey, shiftKey }) {
  const letter = /^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) && code.match(/^Key(.)$/)?.[1];
  const name = letter ? `${shiftKey ? "Shift+" : ""}${letter.toLowerCase()}` : code === "Slash" && shiftKey && key === "," ? "?" : key;
  return `${ctrlKey || metaKey ? "Ctrl+" : ""}${name}`;
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.defaultPrevented || event.altKey || event.isComposing || $("dialog[open], .menu:popover-open")) return;
  const action = KEYS[chord(event)];
  const onCanvas = canvas.contains(target) || target === document.body;
  if (action === "clear" && !onCanvas) return (elementOf(onlySelected()) ?? canvas).focus({ preventScroll: true });
  if (!action || target.matches("textarea, select, input:not([type=checkbox])")) return;
  // Outside the canvas, only keys that mean nothing there act on it.
  if (!onCanvas && (target.closest("#chat, #drawer") || /^(Enter|Arrow)/.test(event.key)) && !/undo|redo|help/.test(action)) return;
  if ((action === "inspect" && target.matches("button")) || (action === "copy" && !getSelection().isCollapsed)) return;
  event.preventDefault();
  saveTyping();
  ACTIONS[action]();
});

const kept = new Set();
let tabbing = false;
addEventListener("keydown", ({ key }) => (tabbing = key === "Tab"), true);
addEventListener("pointerdown", () => (tabbing = false), true);
canvas.addEventListener("focusin", ({ target }) => {
  if (!tabbing || !target.matches("[data-node], [data-wire]")) return;
  select([...[...kept].filter((key) => selection.has(key) || !kept.delete(key)), keyOf(target)]);
  show(keyOf(target));
});

on("click", "[data-action]", (button) => ACTIONS[button.dataset.action]());
on("click", "[data-operation]", (button) => edit(JSON.parse(button.dataset.operation)));
on("click", "[data-reveal]", (button) => goTo(button.dataset.reveal));
