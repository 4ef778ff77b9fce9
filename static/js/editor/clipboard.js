// Copied nodes are a graph file in this browser's storage, so they paste into any graph, stored types and all.
import { csrf, stored, toast } from "../lib/dom.js";
import { CARD, create, freePlace } from "./add.js";
import { around, boundsOf, canvas, editor } from "./board.js";
import { saved } from "./outbox.js";
import { selectedNodes } from "./selection.js";
import { toBoard } from "./viewport.js";

const clipboard = stored("localStorage", `clipboard:${editor.dataset.user}`, null);
let copying = null;
let pointer = null;

canvas.addEventListener("pointermove", (event) => (pointer = event));
canvas.addEventListener("pointerleave", () => (pointer = null));

async function fetchCopy(nodes) {
  await saved();
  const body = new URLSearchParams(nodes.map((id) => ["node", id]));
  const request = { method: "POST", headers: { "X-CSRFToken": csrf() }, body };
  const response = await fetch(`${editor.dataset.url}copy/`, request).catch(() => null);
  const copied = Boolean(response?.ok) && !response.redirected;
  if (copied) clipboard.set(await response.text()); // as text, since parsing it would round long numbers
  toast(copied ? document.body.dataset.textCopied : document.body.dataset.textFailed);
  return copied;
}

/** Resolves with whether anything was copied. */
export async function copy() {
  if (!selectedNodes().length) return false;
  copying = fetchCopy(selectedNodes());
  return copying;
}

export async function paste() {
  await copying;
  const file = clipboard.get();
  if (!file) return;
  const { nodes } = JSON.parse(file);
  const size = around(nodes.map(({ position: [x, y] }) => ({ x, y, ...CARD })));
  create({ op: "paste", document: file }, freePlace(pointer && toBoard(pointer), size));
}

export function duplicate() {
  const nodes = selectedNodes();
  if (!nodes.length) return;
  const bounds = boundsOf(nodes);
  create({ op: "duplicate", nodes }, freePlace({ x: bounds.x, y: bounds.y + bounds.height + 40 }, bounds));
}
