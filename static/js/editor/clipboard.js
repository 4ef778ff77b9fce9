// Copied nodes are a graph file in this browser's storage, so they paste into any graph, stored types and all.
import { csrf, stored } from "../lib/dom.js";
import { create, freePlace } from "./add.js";
import { boundsOf, canvas, editor } from "./board.js";
import { saved } from "./outbox.js";
import { selectedNodes } from "./selection.js";
import { toBoard } from "./viewport.js";

const clipboard = stored("localStorage", `clipboard:${editor.dataset.user}`, null);
let copying = null;
let pointer = null;

canvas.addEventListener("pointermove", (event) => (pointer = event));
canvas.addEventListener("pointerleave", () => (pointer = null));

export function copy() {
  const body = new FormData();
  selectedNodes().forEach((id) => body.append("node", id));
  if (!body.has("node")) return;
  copying = saved().then(async () => {
    const response = await fetch(`${editor.dataset.url}copy/`, { method: "POST", headers: { "X-CSRFToken": csrf() }, body });
    clipboard.set(await response.json());
  });
  return copying;
}

export async function paste() {
  await Promise.allSettled([copying]);
  const document = clipboard.get();
  if (document) create({ op: "paste", document }, freePlace(pointer && toBoard(pointer)));
}

export function duplicate() {
  const nodes = selectedNodes();
  if (!nodes.length) return;
  const { x, y, height } = boundsOf(nodes);
  create({ op: "duplicate", nodes }, freePlace({ x, y: y + height + 40 }));
}
