// Saves each of the inspector's fields as it is typed.
import { $, $$, announce, hear, on } from "../lib/dom.js";
import { edit } from "./outbox.js";

const TYPING_PAUSE = 350;
const timers = new Map();
const latest = new WeakMap();
const underWay = new WeakSet(); // fields whose last save was of typing that may still go on

const valueIn = (input) => (input.type === "checkbox" ? input.checked : input.value);
const rowIn = (row) => Object.fromEntries($$("[data-column]", row).map((cell) => [cell.dataset.column, valueIn(cell)]));

export const saveTyping = () => [...timers.keys()].forEach(save);

/** The operation that would store what the field now holds. */
export function operationFor(control) {
  const isTable = control.dataset.widget === "rows";
  return {
    op: "set",
    node: control.closest("[data-inspects]").dataset.inspects,
    field: control.dataset.field,
    value: isTable
      ? $$(".setting-row:not(:last-child)", control).map(rowIn)
      : valueIn($("input, textarea, select", control)),
    base: JSON.parse(control.dataset.base),
    continues: underWay.has(control),
    place: control.dataset.place, // for the dialog, should it be refused
  };
}

async function save(control) {
  clearTimeout(timers.get(control));
  timers.delete(control);
  const operation = operationFor(control);
  control.dataset.base = JSON.stringify(operation.value);
  latest.set(control, operation);
  underWay.add(control);
  const { shown, error } = await edit(operation);
  if (timers.has(control) || latest.get(control) !== operation) return;
  if (error) control.removeAttribute("data-typed");
  else control.dataset.base = JSON.stringify(shown ?? operation.value);
  control.removeAttribute("data-unsaved");
  announce("field-settled");
}

function changed(control) {
  // Both marks tell `morph` what to leave alone.
  control.setAttribute("data-unsaved", "");
  control.setAttribute("data-typed", "");
  clearTimeout(timers.get(control));
  timers.set(control, setTimeout(save, TYPING_PAUSE, control));
}

/** A click is saved at once, and is a step of its own for undo. */
function clicked(control) {
  changed(control);
  underWay.delete(control);
  save(control);
  underWay.delete(control);
}

on("input", "[data-field]", (control, { target }) => {
  const row = target.closest(".setting-row");
  if (row && !row.nextElementSibling) {
    const blank = control.appendChild(row.cloneNode(true));
    for (const input of $$("textarea, input:not([type=checkbox])", blank)) input.value = "";
  }
  if (target.matches("select, [type=checkbox]")) clicked(control);
  else changed(control);
});
on("focusout", "[data-field]", (control, { relatedTarget }) => {
  if (control.contains(relatedTarget)) return;
  if (timers.has(control)) save(control);
  underWay.delete(control);
});
on("click", "[data-remove-row]", (button) => {
  const control = button.closest("[data-field]");
  const row = button.closest(".setting-row");
  $("[data-column]", row.nextElementSibling).focus();
  saveTyping();
  row.remove();
  clicked(control);
});
hear("typing-wanted", saveTyping);
document.addEventListener("visibilitychange", saveTyping);
