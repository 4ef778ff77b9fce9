// The page that shows two versions on one canvas.
import { drag } from "../lib/drag.js";
import { canvas, editor, elementOf } from "./board.js";
import "./frames.js";
import { fit, setView, view } from "./viewport.js";

for (const [key, mark] of Object.entries(JSON.parse(editor.dataset.marks))) elementOf(key).dataset.change = mark;
canvas.addEventListener("pointerdown", (down) => {
  const { x, y } = view;
  drag(down, { move: (event, delta) => setView({ x: x + delta.x, y: y + delta.y }) });
});
fit();
canvas.dataset.ready = "";
