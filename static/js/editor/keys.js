// The keyboard's shortcuts, and where they hold.
import { $ } from "../lib/dom.js";
import { ACTIONS, kept, show } from "./actions.js";
import { arrival } from "./add.js";
import { canvas, elementOf, keyOf } from "./board.js";
import { saveTyping } from "./fields.js";
import { onlySelected, select, selection } from "./selection.js";

const FIELDS = "textarea, select, input:not([type=checkbox])";
const ANYWHERE = new Set(["undo", "redo", "help"]);
const ON_THE_SELECTION = new Set(["delete", "copy", "cut", "duplicate", "left", "right", "up", "down"]);

const KEYS = {
  a: "add",
  n: "note",
  g: "goTo",
  f: "fit",
  l: "arrange",
  m: "message",
  s: "keep",
  "?": "help",
  "+": "zoomIn",
  "=": "zoomIn",
  "-": "zoomOut",
  Delete: "delete",
  Backspace: "delete",
  Escape: "clear",
  Enter: "inspect",
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  "Ctrl+a": "selectAll",
  "Ctrl+c": "copy",
  "Ctrl+x": "cut",
  "Ctrl+v": "paste",
  "Ctrl+d": "duplicate",
  "Ctrl+z": "undo",
  "Ctrl+Shift+z": "redo",
  "Ctrl+y": "redo",
};

/** On a layout without Latin letters, a key counts as the letter at its place. */
function nameOf({ key, code, shiftKey }) {
  const letter = /^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) && code.match(/^Key(.)$/)?.[1];
  if (letter) return `${shiftKey ? "Shift+" : ""}${letter.toLowerCase()}`;
  return code === "Slash" && shiftKey && key === "," ? "?" : key;
}

// A field can vanish under somebody's fingers. What they go on typing is text, and no command.
let lastFocused = null;
let tabbing = false;
const fieldHasVanished = () => lastFocused?.matches(FIELDS) && !lastFocused.isConnected;

function holds(action, { target, key }) {
  if (target.matches(FIELDS)) return false;
  if (action === "inspect" && target.matches("button")) return false;
  if (action === "copy" && !getSelection().isCollapsed) return false;
  if (canvas.contains(target)) return true;
  if (target === document.body) return !fieldHasVanished();
  // Outside the canvas, only keys that mean nothing there act on it.
  return ANYWHERE.has(action) || !(target.closest("#chat, #drawer, #inspected") || /^(Enter|Arrow)/.test(key));
}

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.altKey || event.isComposing || $("dialog[open], .menu:popover-open")) return;
  const action = KEYS[`${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${nameOf(event)}`];
  const onCanvas = canvas.contains(event.target) || event.target === document.body;
  if (action === "clear" && !onCanvas) return (elementOf(onlySelected()) ?? canvas).focus({ preventScroll: true });
  if (!action || !holds(action, event)) return;
  event.preventDefault();
  saveTyping();
  if (arrival() && ON_THE_SELECTION.has(action)) arrival().then((isSelected) => isSelected && ACTIONS[action]());
  else ACTIONS[action]();
});

function notePress({ key }) {
  tabbing = key === "Tab";
  if (key === undefined || key === "Escape") lastFocused = null;
}

addEventListener("keydown", notePress, true);
addEventListener("pointerdown", notePress, true);
addEventListener("focusin", ({ target }) => {
  lastFocused = target;
});
canvas.addEventListener("focusin", ({ target }) => {
  if (!tabbing || !target.matches("[data-node], [data-wire]")) return;
  for (const key of kept) if (!selection.has(key)) kept.delete(key);
  select([...kept, keyOf(target)]);
  show(keyOf(target));
});
