// Draws a frame around each loop's body.
import { $, hear } from "../lib/dom.js";
import { around, boxOf, cards } from "./board.js";

const [SIDE, TOP, BOTTOM] = [16, 26, 12];
const layer = $("#frames");
let bodies = new Map(); // by loop: its cards, each with the number of frames around it that are no further out

function findBodies() {
  bodies = new Map();
  for (const [id, card] of cards) {
    const loops = card.dataset.loops?.split(" ") ?? [];
    for (const [place, loop] of loops.entries()) {
      if (!bodies.has(loop)) bodies.set(loop, []);
      bodies.get(loop).push({ id, depth: loops.length - place });
    }
  }
  layer.replaceChildren(...[...bodies.keys()].map(frameFor));
  fitFrames();
}

function frameFor(loop) {
  const frame = Object.assign(document.createElement("div"), { className: "frame" });
  Object.assign(frame.dataset, { loop, title: $("b", cards.get(loop)).textContent });
  return frame;
}

function padded({ id, depth }) {
  const { x, y, width, height } = boxOf(id);
  const side = SIDE + (depth - 1) * 8;
  return { x: x - side, y: y - TOP * depth, width: width + 2 * side, height: height + (TOP + BOTTOM) * depth };
}

function fitFrames() {
  for (const frame of layer.children) {
    const body = bodies.get(frame.dataset.loop).filter(({ id }) => cards.has(id));
    const { x, y, width, height } = around(body.map(padded));
    Object.assign(frame.style, { translate: `${x}px ${y}px`, width: `${width}px`, height: `${height}px` });
  }
}

hear("board-changed", findBodies);
hear("board-moved", fitFrames);
findBodies();
