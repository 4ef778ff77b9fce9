import { $, hear } from "../lib/dom.js";
import { drag } from "../lib/drag.js";
import { boundsOf, boxOf, cards } from "./board.js";
import { centre, middleOf, visible } from "./viewport.js";

const map = $("#minimap");
let scale, origin, frame;

function paint() {
  frame = null;
  if (!cards.size) return;
  const [bounds, pen, style] = [boundsOf(cards.keys()), map.getContext("2d"), getComputedStyle(map)];
  scale = 0.8 * Math.min(map.width / bounds.width, map.height / bounds.height, 0.3);
  origin = { x: middleOf(bounds).x - map.width / 2 / scale, y: middleOf(bounds).y - map.height / 2 / scale };
  const scaled = ({ x, y, width, height }) => [(x - origin.x) * scale, (y - origin.y) * scale, width * scale, height * scale];
  pen.clearRect(0, 0, map.width, map.height);
  Object.assign(pen, { fillStyle: style.color, strokeStyle: style.outlineColor, lineWidth: 2, globalAlpha: 1 });
  for (const id of cards.keys()) pen.fillRect(...scaled(boxOf(id)));
  pen.strokeRect(...scaled(visible()));
  Object.assign(pen, { fillStyle: style.outlineColor, globalAlpha: 0.1 });
  pen.fillRect(...scaled(visible()));
}

function goTo({ clientX, clientY }) {
  const box = map.getBoundingClientRect();
  const perPixel = map.width / box.width / scale;
  centre({ x: origin.x + (clientX - box.x) * perPixel, y: origin.y + (clientY - box.y) * perPixel });
}

for (const name of ["view-changed", "board-moved"]) hear(name, () => (frame ??= requestAnimationFrame(paint)));
map.addEventListener("pointerdown", (down) => drag(down, { click: goTo, move: goTo }));
