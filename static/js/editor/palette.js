import { $, $$, on } from "../lib/dom.js";
import { drag } from "../lib/drag.js";
import { CARD, create, freePlace } from "./add.js";
import { canvas } from "./board.js";
import { toBoard } from "./viewport.js";

const add = (entry, point = freePlace()) => create({ op: "add", type: entry.dataset.type }, point);

on("pointerdown", "#palette [data-type]", (entry, down) => {
  if (down.button) return;
  const ghost = entry.cloneNode(true);
  ghost.classList.add("ghost");
  drag(down, {
    start: () => document.body.append(ghost),
    move: ({ clientX, clientY }) => Object.assign(ghost.style, { left: `${clientX - CARD.width / 2}px`, top: `${clientY - 18}px` }),
    end(event) {
      ghost.remove();
      const { x, y } = toBoard(event);
      if (canvas.contains(document.elementFromPoint(event.clientX, event.clientY))) add(entry, { x: x - CARD.width / 2, y: y - 20 });
    },
    cancel: () => ghost.remove(),
  });
});
on("click", "#palette [data-type]", (entry) => add(entry));

on("input", "#palette-search", (search) => {
  const typed = search.value.trim().toLowerCase();
  for (const entry of $$("#palette [data-type]")) entry.hidden = !`${entry.textContent} ${entry.dataset.type}`.toLowerCase().includes(typed);
});
on("keydown", "#palette-search", (search, event) => {
  const first = $("#palette [data-type]:not([hidden])");
  if (event.key === "Enter" && !event.isComposing && first) add(first);
});
