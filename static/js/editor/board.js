// The cards and wires on the page: where they are, and how the server's fragments get in.
import { $, $$, announce, parse } from "../lib/dom.js";
import { morph } from "../lib/morph.js";
import { MARK, curve, markSpots } from "./curves.js";

export const editor = $("#editor");
export const canvas = $("#canvas");
export const readonly = "readonly" in editor.dataset;
export const cards = new Map();
export const wires = new Map();
export const spots = new Map(); // where each mark is
export const positions = new Map();
/** Nodes whose place this tab is changing, each with a count. The server's older word on them is ignored. */
export const held = new Map();

const GRID = 20;
const shapes = new Map(); // each card's size, and its ports' offsets
const attached = new Map(); // each node's wires
const curves = new Map();

export const snapped = (value) => Math.round(value / GRID) * GRID;
export const nodeOf = (end) => end.split(".")[0];
export const endsOf = (wire) => wire.split("->");
export const elementOf = (key) => cards.get(key) ?? wires.get(key);
export const keyOf = (element) => element.dataset.node ?? element.dataset.wire;
export const thingAt = (target) => target.closest("[data-node]") ?? target.closest("#wires > *")?.firstElementChild;
export const lineOf = (key) => $(".line", wires.get(key));
export const boxOf = (id) => ({ ...positions.get(id), width: shapes.get(id).width, height: shapes.get(id).height });

export function storedPlace(card) {
  const [x, y] = JSON.parse(card.dataset.at);
  return { x, y };
}

export function portAt(end, side) {
  const [node, shape] = [positions.get(nodeOf(end)), shapes.get(nodeOf(end))];
  const offset = shape.ports.get(`${side} ${end}`);
  return { x: node.x + offset.x, y: node.y + offset.y };
}

export const boundsOf = (ids) => around([...ids].map(boxOf));

export function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export function place(moves, newWires = []) {
  const touched = new Set(newWires);
  for (const [id, { x, y }] of moves) {
    if (!cards.has(id)) continue;
    positions.set(id, { x, y });
    cards.get(id).style.translate = `${x}px ${y}px`;
    attached.get(id)?.forEach((wire) => touched.add(wire));
  }
  touched.forEach(draw);
  placeMarks();
  announce("board-moved");
}

export function apply(update) {
  const fresh = [...parse(update.cards).children, ...$$("[data-wire]", parse(update.lines))];
  const present = new Set(fresh.map(keyOf));
  const gone = update.whole ? [...cards.keys(), ...wires.keys()].filter((key) => !present.has(key)) : update.gone;
  gone.forEach(remove);
  take(fresh.map((element) => {
    const old = elementOf(keyOf(element));
    if (old?.dataset.node) morph(old, element);
    else if (old) morph(old.parentNode, element.parentNode);
    else if (element.dataset.node) $("#cards").append(element);
    else $("#wires").append(element.parentNode);
    return old ?? element;
  }));
  announce("board-changed", new Set([...present, ...gone]));
}

function remove(key) {
  const element = elementOf(key);
  if (element?.contains(document.activeElement)) canvas.focus();
  (wires.has(key) ? element.parentNode : element)?.remove();
  if (wires.delete(key)) endsOf(key).forEach((end) => attached.get(nodeOf(end)).delete(key));
  [cards, positions, shapes, curves, spots].forEach((map) => map.delete(key));
}

function take(elements) {
  const [moves, lines] = [new Map(), []];
  for (const element of elements) {
    const key = keyOf(element);
    if (element.dataset.node) {
      cards.set(key, element);
      moves.set(key, (held.get(key) && positions.get(key)) || storedPlace(element));
    } else {
      wires.set(key, element);
      lines.push(key);
      for (const node of endsOf(key).map(nodeOf)) attached.set(node, (attached.get(node) ?? new Set()).add(key));
    }
  }
  // All reads come before any write, so that the page is laid out once.
  for (const id of moves.keys()) shapes.set(id, measure(cards.get(id)));
  place(moves, lines);
  canvas.toggleAttribute("data-empty", !cards.size);
}

function measure(card) {
  const box = card.getBoundingClientRect();
  const zoom = box.width / card.offsetWidth;
  const ports = $$("[data-port]", card).map((port) => {
    const { x, y, width, height } = port.getBoundingClientRect();
    return [`${port.dataset.side} ${port.dataset.port}`, { x: (x + width / 2 - box.x) / zoom, y: (y + height / 2 - box.y) / zoom }];
  });
  return { width: box.width / zoom, height: box.height / zoom, ports: new Map(ports) };
}

function draw(key) {
  const [source, target] = endsOf(key);
  curves.set(key, curve(portAt(source, "output"), portAt(target, "input")));
  for (const path of $$("svg > path", wires.get(key).parentNode)) path.setAttribute("d", curves.get(key).d);
}

function placeMarks() {
  for (const [key, { x, y }] of markSpots(curves, [...cards.keys()].map(boxOf))) {
    if (spots.get(key)?.x === x && spots.get(key).y === y) continue;
    spots.set(key, { x, y });
    // A wire's box is only its mark, and its path overflows that. So the middle of the box is always on the wire.
    const [wire, left, top] = [wires.get(key), x - MARK / 2, y - MARK / 2];
    Object.assign(wire.style, { left: `${left}px`, top: `${top}px` });
    wire.setAttribute("viewBox", `${left} ${top} ${MARK} ${MARK}`);
    wire.lastElementChild.setAttribute("transform", `translate(${x} ${y})`);
  }
}

take($$("[data-node], [data-wire]", canvas));
