// Panning and zooming.
import { $, announce } from "../lib/dom.js";
import { around, boxOf, canvas, cards, spots } from "./board.js";

const [LEAST, MOST] = [0.03, 2];
const READABLE = 0.72; // below this zoom, a card's small print is not
const FAR = [READABLE, 0.55, 0.38, 0.2]; // past each of these zooms a title is drawn larger, and past the last not at all
const MARGIN = 24;
const TOOLS = 64; // with the margin, it clears the buttons and the minimap along the bottom

export const view = { x: 0, y: 0, zoom: 1 };
let fitted = false; // until the user moves the view, it follows the size of the canvas
let fittedTo = "";

/** What the inspector takes of the canvas now, and what it would take if it opened. */
function inspectorWidths() {
  const panel = $("#inspector");
  if (!panel || matchMedia("(max-width: 640px)").matches) return { taken: 0, wanted: 0 };
  const wanted = Number.parseInt(getComputedStyle(panel).getPropertyValue("--width"), 10) + 1;
  return panel.hidden ? { taken: 0, wanted } : { taken: panel.offsetWidth + 1, wanted: 0 };
}

// It stays the same as the inspector comes and goes, so that selecting a card moves none.
const sizeWithoutInspector = () => `${canvas.clientWidth + inspectorWidths().taken} ${canvas.clientHeight}`;

export function setView(change) {
  fitted = false;
  const { x, y, zoom } = Object.assign(view, change);
  $("#viewport").style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
  const dots = 20 * zoom * (zoom < 0.5 ? Math.ceil(1 / zoom) : 1);
  Object.assign(canvas.style, { backgroundPosition: `${x}px ${y}px`, backgroundSize: `${dots}px ${dots}px` });
  const distance = FAR.filter((limit) => zoom < limit).length;
  if (!distance) delete canvas.dataset.far;
  else if (canvas.dataset.far !== String(distance)) canvas.dataset.far = distance;
  $("#zoom").textContent = `${Math.round(zoom * 100)}%`;
  announce("view-changed");
}

export function toBoard({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  return { x: (clientX - box.x - view.x) / view.zoom, y: (clientY - box.y - view.y) / view.zoom };
}

export function visible() {
  const { x, y, zoom } = view;
  return { x: -x / zoom, y: -y / zoom, width: canvas.clientWidth / zoom, height: canvas.clientHeight / zoom };
}

export const middleOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export function zoomBy(factor, about = middleOf(visible())) {
  const zoom = Math.min(MOST, Math.max(LEAST, view.zoom * factor));
  setView({ zoom, x: view.x + about.x * (view.zoom - zoom), y: view.y + about.y * (view.zoom - zoom) });
}

export function zoomToRead() {
  if (view.zoom < READABLE) zoomBy(1 / view.zoom);
}

export function centre(point) {
  setView({ x: canvas.clientWidth / 2 - point.x * view.zoom, y: canvas.clientHeight / 2 - point.y * view.zoom });
}

export function fit() {
  if (!cards.size) return setView({ x: 0, y: 0, zoom: 1 });
  const marks = [...spots.values()].map((spot) => ({ ...spot, width: 0, height: 0 }));
  const bounds = around([...[...cards.keys()].map(boxOf), ...marks]);
  const height = Math.max(canvas.clientHeight - 2 * MARGIN - TOOLS, canvas.clientHeight / 2);
  const zoomFor = (width) => Math.max(LEAST, Math.min(1, (width - 2 * MARGIN) / bounds.width, height / bounds.height));
  // A small graph leaves the inspector its room, so that it covers no card when it opens.
  const narrow = canvas.clientWidth - inspectorWidths().wanted;
  const width = zoomFor(narrow) >= Math.min(READABLE, zoomFor(canvas.clientWidth)) ? narrow : canvas.clientWidth;
  const [zoom, { x, y }] = [zoomFor(width), middleOf(bounds)];
  setView({ zoom, x: width / 2 - x * zoom, y: (canvas.clientHeight - TOOLS) / 2 - y * zoom });
  [fitted, fittedTo] = [true, sizeWithoutInspector()];
}

/** Pans just enough to bring the box into view. */
export function reveal(box) {
  const seen = visible();
  const shift = (start, size, from, room) => Math.max(0, from + 16 - start) || Math.min(0, from + room - 16 - start - size);
  const [x, y] = [shift(box.x, box.width, seen.x, seen.width), shift(box.y, box.height, seen.y, seen.height - TOOLS / view.zoom)];
  if (x || y) setView({ x: view.x + x * view.zoom, y: view.y + y * view.zoom });
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const step = event.deltaY * (event.deltaMode ? 30 : 1);
  if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) setView({ x: view.x - event.deltaX });
  // A touchpad's pinch arrives as a wheel with Ctrl held, in much smaller steps.
  else zoomBy(Math.exp(-step * (event.ctrlKey && Math.abs(step) < 40 ? 0.01 : 0.0015)), toBoard(event));
}, { passive: false });

const fingers = new Map();
canvas.addEventListener("pointerdown", (event) => event.pointerType === "touch" && fingers.set(event.pointerId, event));
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, (event) => fingers.delete(event.pointerId));
addEventListener("pointermove", (event) => {
  const before = fingers.get(event.pointerId);
  if (!before) return;
  fingers.set(event.pointerId, event);
  const other = [...fingers.values()].find((finger) => finger !== event);
  const reach = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
  if (other) zoomBy(reach(event) / reach(before), toBoard(other));
});
new ResizeObserver(() => {
  if (fitted && fittedTo !== sizeWithoutInspector()) fit();
  else announce("view-changed");
}).observe(canvas);
