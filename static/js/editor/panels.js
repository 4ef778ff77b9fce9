// Panels resize and fold, and this browser remembers how.
import { $, $$, hear, on, stored } from "../lib/dom.js";
import { drag } from "../lib/drag.js";
import { boxOf, cards } from "./board.js";
import { onlySelected, select, selection } from "./selection.js";
import { reveal, visible } from "./viewport.js";

const [SMALLEST, LARGEST] = [150, 900];
const DOUBLE_CLICK = 350; // a card stays under the pointer for so long
const STEPS = {
  ArrowLeft: { x: -20, y: 0 },
  ArrowRight: { x: 20, y: 0 },
  ArrowUp: { x: 0, y: -20 },
  ArrowDown: { x: 0, y: 20 },
};
const memory = stored("localStorage", "panels", {
  palette: { folded: innerWidth < 1100 },
  inspector: { folded: innerWidth < 800 },
});
const state = memory.get();
let wantsOverview = false;

/** The inspector gives its width to the canvas while it has nothing to show. */
const isIdle = (name) => name === "inspector" && !selection.size && !wantsOverview;

function set(name, change = {}) {
  state[name] = { ...state[name], ...change };
  const { size, folded = false } = state[name];
  const [panel, grip, button] = [document.getElementById(name), $(`[data-resizes=${name}]`), $(`[data-fold=${name}]`)];
  const property = name === "drawer" ? "--height" : "--width";
  panel.hidden = grip.hidden = folded || isIdle(name);
  if (size) panel.style.setProperty(property, `${size}px`);
  Object.assign(grip, {
    ariaValueMax: LARGEST,
    ariaValueNow: Number.parseInt(getComputedStyle(panel).getPropertyValue(property), 10),
  });
  if (button) button.ariaPressed = !panel.hidden;
  if (Object.keys(change).length) memory.set(state);
}

/** A phone has room for one panel at a time. */
export function unfold(name) {
  if (matchMedia("(max-width: 640px)").matches)
    for (const button of $$("[data-fold]")) set(button.dataset.fold, { folded: true });
  if (name === "inspector") wantsOverview = !selection.size;
  set(name, { folded: false });
}

function toggle(name) {
  if (document.getElementById(name).hidden) return unfold(name);
  if (name !== "inspector" || selection.size) return set(name, { folded: true });
  wantsOverview = false;
  set(name);
}

/** The overview lists the problems and the wire types. */
export function toggleOverview() {
  select([]);
  toggle("inspector");
}

const isCovered = ({ x, width }) => x + width > visible().x + visible().width;

function followSelection() {
  const wasHidden = $("#inspector").hidden;
  wantsOverview = false;
  set("inspector");
  const id = onlySelected();
  const uncover = () => id === onlySelected() && cards.has(id) && isCovered(boxOf(id)) && reveal(boxOf(id));
  if (wasHidden && !$("#inspector").hidden) setTimeout(uncover, DOUBLE_CLICK);
}

function resizer({ dataset: { resizes: name } }) {
  const { offsetWidth, offsetHeight } = document.getElementById(name);
  return ({ x, y }) => {
    const size = { palette: offsetWidth + x, drawer: offsetHeight - y }[name] ?? offsetWidth - x;
    set(name, { size: Math.min(LARGEST, Math.max(SMALLEST, size)) });
  };
}

on("click", "[data-fold]", (button) => toggle(button.dataset.fold));
hear("selected", followSelection);
on("pointerdown", "[data-resizes]", (grip, down) => {
  const resize = resizer(grip);
  down.preventDefault();
  drag(down, { move: (_event, delta) => resize(delta) });
});
on("keydown", "[data-resizes]", (grip, { key }) => key in STEPS && resizer(grip)(STEPS[key]));
for (const grip of $$("[data-resizes]")) set(grip.dataset.resizes);
