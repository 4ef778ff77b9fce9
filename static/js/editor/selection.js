import { $$, announce, hear } from "../lib/dom.js";
import { cards, elementOf, wires } from "./board.js";

export let selection = new Set();

export const selectedNodes = () => [...selection].filter((key) => cards.has(key));
export const selectedWires = () => [...selection].filter((key) => wires.has(key));
export const onlySelected = () => (selection.size === 1 ? [...selection][0] : null);

export function select(keys) {
  const next = new Set([...keys].filter(elementOf));
  const same = next.size === selection.size && [...next].every((key) => selection.has(key));
  for (const key of selection) if (!next.has(key)) mark(key, false);
  for (const key of next) mark(key, true);
  selection = next;
  if (!same) announce("selected");
}

export function toggle(key) {
  select(selection.has(key) ? [...selection].filter((other) => other !== key) : [...selection, key]);
}

function mark(key, selected) {
  const element = elementOf(key);
  if (!element) return;
  element.toggleAttribute("data-selected", selected);
  // Tab goes through the ports of a selected card only, or no keyboard would get past a large graph.
  for (const port of $$("[data-port]", element)) port.tabIndex = selected ? 0 : -1;
}

hear("board-changed", () => select(selection));
