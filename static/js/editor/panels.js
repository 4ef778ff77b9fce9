// Panels resize and fold, and this browser remembers how.
import { $, $$, on, stored } from "../lib/dom.js";
import { drag } from "../lib/drag.js";

const [SMALLEST, LARGEST] = [150, 900];
const STEPS = { ArrowLeft: { x: -20, y: 0 }, ArrowRight: { x: 20, y: 0 }, ArrowUp: { x: 0, y: -20 }, ArrowDown: { x: 0, y: 20 } };
const memory = stored("localStorage", "panels", { palette: { folded: innerWidth < 1100 }, inspector: { folded: innerWidth < 800 } });
const state = memory.get();

function set(name, change = {}) {
  const { size, folded = false } = (state[name] = { ...state[name], ...change });
  const [panel, grip, button] = [document.getElementById(name), $(`[data-resizes=${name}]`), $(`[data-fold=${name}]`)];
  const property = name === "drawer" ? "--height" : "--width";
  panel.hidden = grip.hidden = folded;
  if (size) panel.style.setProperty(property, `${size}px`);
  Object.assign(grip, { ariaValueMax: LARGEST, ariaValueNow: parseInt(getComputedStyle(panel).getPropertyValue(property)) });
  if (button) button.ariaPressed = !folded;
  if (Object.keys(change).length) memory.set(state);
}

/** A phone has room for one panel at a time. */
export function unfold(name) {
  if (matchMedia("(max-width: 640px)").matches) for (const button of $$("[data-fold]")) set(button.dataset.fold, { folded: true });
  set(name, { folded: false });
}

function resizer({ dataset: { resizes: name } }) {
  const { offsetWidth, offsetHeight } = document.getElementById(name);
  return ({ x, y }) => {
    const size = { palette: offsetWidth + x, drawer: offsetHeight - y }[name] ?? offsetWidth - x;
    set(name, { size: Math.min(LARGEST, Math.max(SMALLEST, size)) });
  };
}

on("click", "[data-fold]", ({ dataset: { fold } }) => (state[fold].folded ? unfold(fold) : set(fold, { folded: true })));
on("pointerdown", "[data-resizes]", (grip, down) => {
  const resize = resizer(grip);
  down.preventDefault();
  drag(down, { move: (event, delta) => resize(delta) });
});
on("keydown", "[data-resizes]", (grip, { key }) => key in STEPS && resizer(grip)(STEPS[key]));
$$("[data-resizes]").forEach((grip) => set(grip.dataset.resizes));
