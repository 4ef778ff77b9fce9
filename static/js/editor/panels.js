// Side panels resize and fold, and this browser remembers how.
import { $, $$, on, stored } from "../lib/dom.js";
import { drag } from "../lib/drag.js";

const [NARROWEST, WIDEST] = [150, 900];
const memory = stored("localStorage", "panels", { palette: { folded: innerWidth < 1100 }, inspector: { folded: innerWidth < 800 } });
const state = memory.get();

function set(name, change = {}) {
  const { width, folded = false } = (state[name] = { ...state[name], ...change });
  const [panel, grip] = [document.getElementById(name), $(`[data-resizes=${name}]`)];
  panel.hidden = grip.hidden = folded;
  if (width) panel.style.setProperty("--width", `${width}px`);
  Object.assign(grip, { ariaValueMax: WIDEST, ariaValueNow: parseInt(getComputedStyle(panel).getPropertyValue("--width")) });
  $(`[data-fold=${name}]`).ariaPressed = !folded;
  if (Object.keys(change).length) memory.set(state);
}

export const unfold = (name) => set(name, { folded: false });

function resizer(grip) {
  const name = grip.dataset.resizes;
  const [start, sign] = [document.getElementById(name).offsetWidth, name === "palette" ? 1 : -1];
  return (dx) => set(name, { width: Math.min(WIDEST, Math.max(NARROWEST, start + sign * dx)) });
}

on("click", "[data-fold]", ({ dataset: { fold } }) => set(fold, { folded: !state[fold].folded }));
on("pointerdown", "[data-resizes]", (grip, down) => {
  const resize = resizer(grip);
  down.preventDefault();
  drag(down, { move: (event, delta) => resize(delta.x) });
});
on("keydown", "[data-resizes]", (grip, { key }) => {
  const step = { ArrowLeft: -20, ArrowRight: 20 }[key];
  if (step) resizer(grip)(step);
});
$$("[data-resizes]").forEach((grip) => set(grip.dataset.resizes));
