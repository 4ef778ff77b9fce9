// The cards and wires on the page: where they are, and how the server's fragments get in.
import { $, $$, announce, parse } from "../lib/dom.js";
import { morph } from "../lib/morph.js";
import { MARK, markSpots, TURN } from "./curves.js";
import { isLong, route } from "./routes.js";

export const editor = $("#editor");
export const canvas = $("#canvas");
export let readonly = "readonly" in editor.dataset;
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
const lanes = new Map(); // of the wires that go around cards

export const snapped = (value) => Math.round(value / GRID) * GRID;
export const nodeOf = (end) => end.split(".")[0];
export const endsOf = (wire) => wire.split("->");
export const elementOf = (key) => cards.get(key) ?? wires.get(key);
export const keyOf = (element) => element.dataset.node ?? element.dataset.wire;
export const thingAt = (target) => target.closest("[data-node]") ?? target.closest("#wires > *")?.firstElementChild;
export const lineOf = (key) => $(".line", wires.get(key));
const tagOf = (key) => $(".tag", wires.get(key).parentNode);
export const boxOf = (id) => ({ ...positions.get(id), width: shapes.get(id).width, height: shapes.get(id).height });

/** For when access is lost while the page is open. */
export function makeReadonly() {
  readonly = true;
  announce("made-readonly");
}

export function storedPlace(card) {
  const [x, y] = JSON.parse(card.dataset.at);
  return { x, y };
}

export function portAt(end, side) {
  const [node, shape] = [positions.get(nodeOf(end)), shapes.get(nodeOf(end))];
  const offset = shape.ports.get(`${side} ${end}`);
  return { x: node.x + offset.x, y: node.y + offset.y };
}

export const wiresOf = (id) => attached.get(id) ?? [];
export const boundsOf = (ids) => around([...ids].map(boxOf));

export function around(boxes) {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** `cleared` are the boxes of cards that have gone. */
export function place(moves, newWires = [], cleared = []) {
  const touched = new Set(newWires);
  const changed = [...cleared];
  for (const [id, { x, y }] of moves) {
    if (!cards.has(id)) continue;
    if (positions.has(id)) changed.push(boxOf(id));
    positions.set(id, { x, y });
    changed.push(boxOf(id));
    cards.get(id).style.translate = `${x}px ${y}px`;
    for (const wire of wiresOf(id)) touched.add(wire);
  }
  if (changed.length) for (const wire of passing(around(changed))) touched.add(wire);
  const boxes = [...cards.keys()].map(boxOf);
  for (const wire of touched) lanes.delete(wire);
  for (const wire of touched) draw(wire, boxes);
  placeMarks(boxes);
  announce("board-moved");
}

/** The wires that a card in this part of the board might be in the way of. */
function passing({ x, width }) {
  return [...curves.keys()].filter((key) => {
    const { from, to } = curves.get(key);
    return isLong(from, to) && Math.min(from.x, to.x) - TURN < x + width && x < Math.max(from.x, to.x) + TURN;
  });
}

export function apply(update) {
  const fresh = [...parse(update.cards).children, ...$$("[data-wire]", parse(update.lines))];
  const present = new Set(fresh.map(keyOf));
  const gone = update.whole ? [...cards.keys(), ...wires.keys()].filter((key) => !present.has(key)) : update.gone;
  const cleared = gone.filter((key) => cards.has(key)).map(boxOf);
  gone.forEach(remove);
  take(fresh.map(putOnPage), cleared);
  announce("board-changed", new Set([...present, ...gone]));
}

function putOnPage(element) {
  const old = elementOf(keyOf(element));
  if (old?.dataset.node) morph(old, element);
  else if (old) morph(old.parentNode, element.parentNode);
  else if (element.dataset.node) $("#cards").append(element);
  else $("#wires").append(element.parentNode);
  spots.delete(keyOf(element)); // it may have gained a tag, which has no place yet
  return old ?? element;
}

function remove(key) {
  const element = elementOf(key);
  if (element?.contains(document.activeElement)) canvas.focus();
  (wires.has(key) ? element.parentNode : element)?.remove();
  if (wires.delete(key)) for (const end of endsOf(key)) attached.get(nodeOf(end)).delete(key);
  for (const map of [cards, positions, shapes, curves, lanes, spots]) map.delete(key);
}

function take(elements, cleared) {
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
  place(moves, lines, cleared);
  canvas.toggleAttribute("data-empty", !cards.size);
}

function measure(card) {
  const box = card.getBoundingClientRect();
  const zoom = box.width / card.offsetWidth;
  const ports = $$("[data-port]", card).map((port) => {
    const { x, y, width, height } = port.getBoundingClientRect();
    return [
      `${port.dataset.side} ${port.dataset.port}`,
      { x: (x + width / 2 - box.x) / zoom, y: (y + height / 2 - box.y) / zoom },
    ];
  });
  return { width: box.width / zoom, height: box.height / zoom, ports: new Map(ports) };
}

function draw(key, boxes) {
  const [source, target] = endsOf(key);
  const [from, to] = [portAt(source, "output"), portAt(target, "input")];
  const whole = wires.get(key).parentNode;
  const way = route(from, to, { boxes, lanes: lanes.values(), mayFold: Boolean(tagOf(key)) });
  curves.set(key, { ...way, from, to });
  if (way.lane) lanes.set(key, way.lane);
  whole.toggleAttribute("data-folded", Boolean(way.isFolded));
  for (const path of $$("svg > path", whole)) path.setAttribute("d", way.d);
}

function placeMarks(boxes) {
  for (const [key, { x, y }] of markSpots(curves, boxes)) {
    if (spots.get(key)?.x === x && spots.get(key).y === y) continue;
    spots.set(key, { x, y });
    // A wire's box is only its mark, and its path overflows that. So the middle of the box is always on the wire.
    const [wire, left, top] = [wires.get(key), x - MARK / 2, y - MARK / 2];
    Object.assign(wire.style, { left: `${left}px`, top: `${top}px` });
    wire.setAttribute("viewBox", `${left} ${top} ${MARK} ${MARK}`);
    wire.lastElementChild.setAttribute("transform", `translate(${x} ${y})`);
    tagOf(key)?.style.setProperty("translate", `calc(${left + MARK}px - 100%) calc(${y}px - 50%)`);
  }
}

take($$("[data-node], [data-wire]", canvas));
