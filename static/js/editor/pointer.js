// Decides which gesture a press on the canvas begins, and does the two simplest: panning and box selection.
import { $ } from "../lib/dom.js";
import { drag } from "../lib/drag.js";
import { offerNodes } from "./add.js";
import { boxOf, canvas, cards, keyOf, overlap, readonly, thingAt } from "./board.js";
import { dragFromPort, dragWireEnd } from "./connect.js";
import { focusInspector } from "./inspector.js";
import { dragCard } from "./move.js";
import { select, selection, toggle } from "./selection.js";
import { setView, toBoard, view } from "./viewport.js";

let spaceHeld = false;
addEventListener("keydown", (event) => (spaceHeld ||= event.code === "Space" && !event.target.matches("input, textarea")));
addEventListener("keyup", (event) => (spaceHeld &&= event.code !== "Space"));
addEventListener("blur", () => (spaceHeld = false));

function pan(down, click) {
  const { x, y } = view;
  const stop = () => canvas.removeAttribute("data-panning");
  drag(down, {
    click,
    start: () => canvas.setAttribute("data-panning", ""),
    move: (event, delta) => setView({ x: x + delta.x, y: y + delta.y }),
    end: stop,
    cancel: stop,
  });
}

function selectBox(down) {
  const [marquee, start] = [$("#marquee"), toBoard(down)];
  let inside = new Set();

  // Only a preview until the end: selecting would have the inspector ask the server in mid-drag.
  function preview(ids) {
    inside = new Set(ids);
    cards.forEach((card, id) => card.toggleAttribute("data-boxed", inside.has(id)));
  }

  function stop() {
    marquee.hidden = true;
    preview([]);
  }

  drag(down, {
    move(event) {
      const { x, y } = toBoard(event);
      const box = { x: Math.min(x, start.x), y: Math.min(y, start.y), width: Math.abs(x - start.x), height: Math.abs(y - start.y) };
      marquee.hidden = false;
      Object.assign(marquee.style, {
        left: `${box.x * view.zoom + view.x}px`,
        top: `${box.y * view.zoom + view.y}px`,
        width: `${box.width * view.zoom}px`,
        height: `${box.height * view.zoom}px`,
      });
      preview([...cards.keys()].filter((id) => overlap(box, boxOf(id))));
    },
    end() {
      select([...selection, ...inside]);
      stop();
    },
    cancel: stop,
  });
}

canvas.addEventListener("pointerdown", (event) => {
  const { target } = event;
  if (target.closest(".floating") || event.button === 2 || !event.isPrimary) return;
  const thing = thingAt(target);
  const adding = event.ctrlKey || event.metaKey || event.shiftKey;
  getSelection().removeAllRanges(); // or Ctrl-C would go on copying text selected in the chat
  if (spaceHeld || event.button === 1) pan(event);
  else if (target.matches(".wire-handle")) dragWireEnd(event, target.dataset.end);
  else if (target.matches("[data-port]") && !readonly) dragFromPort(event, target);
  else if (adding && thing) toggle(keyOf(thing));
  else if (adding) selectBox(event);
  else if (thing?.dataset.node) dragCard(event, thing.dataset.node);
  else pan(event, () => select(thing ? [keyOf(thing)] : []));
});

// The first click may open the inspector, and so put something else under the second.
let isOnThing = false;
function takeDoubleClick(event) {
  if (event.detail === 1) isOnThing = canvas.contains(event.target) && Boolean(thingAt(event.target));
  if (event.detail !== 2 || !isOnThing) return;
  event.preventDefault();
  focusInspector();
}
addEventListener("mousedown", takeDoubleClick, true);

canvas.addEventListener("dblclick", (event) => {
  if (!isOnThing && !event.target.closest(".floating") && !readonly) offerNodes(toBoard(event));
});
