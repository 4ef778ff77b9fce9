// Saves each of the inspector's fields as it is typed.
import { $, $$, announce, hear, on } from "../lib/dom.js";
import { edit } from "./outbox.js";

const TYPING_PAUSE = 350;
const timers = new Map();
const latest = new WeakMap();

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
    value: isTable ? $$(".setting-row", control).map(rowIn) : valueIn($("input, textarea, select", control)),
    base: JSON.parse(control.dataset.base),
  };
}

async function save(control) {
  clearTimeout(timers.get(control));
  timers.delete(control);
  const operation = operationFor(control);
  control.dataset.base = JSON.stringify(operation.value);
  latest.set(control, operation);
  const { shown, error } = await edit(operation);
  if (timers.has(control) || latest.get(control) !== operation) return;
  if (error) control.removeAttribute("data-typed");
  else control.dataset.base = JSON.stringify(shown ?? operation.value);
  control.removeAttribute("data-unsaved");
  announce("field-settled");
}

function changed(control, pause) {
  // Both marks tell `morph` what to leave alone.
  control.setAttribute("data-unsaved", "");
  control.setAttribute("data-typed", "");
  clearTimeout(timers.get(control));
  timers.set(
    control,
    setTimeout(() => save(control), pause),
  );
}

on("input", "[data-field]", (control, { target }) => {
  const row = target.closest(".setting-row");
  if (row && !row.nextElementSibling) {
    const blank = control.appendChild(row.cloneNode(true));
    for (const input of $$("textarea, input:not([type=checkbox])", blank)) input.value = "";
  }
  changed(control, target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE);
});
on("focusout", "[data-field]", (control, { relatedTarget }) => {
  if (!control.contains(relatedTarget) && timers.has(control)) save(control);
});
on("click", "[data-remove-row]", (button) => {
  const control = button.closest("[data-field]");
  const row = button.closest(".setting-row");
  $("[data-column]", row.nextElementSibling).focus();
  row.remove();
  changed(control, 0);
});
hear("typing-wanted", saveTyping);
document.addEventListener("visibilitychange", saveTyping);
