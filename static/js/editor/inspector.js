// Keeps the inspector on the selection, and saves each field as it is typed.
import { $, $$, hear, on } from "../lib/dom.js";
import { edit } from "./outbox.js";
import { unfold } from "./panels.js";
import { onlySelected, selection } from "./selection.js";

const TYPING_PAUSE = 350;
const [panel, inspected] = [$("#inspector"), $("#inspected")];
const timers = new Map();
const latest = new WeakMap();
let wantsFocus = false;

const shownKey = () => $("[data-inspects]", inspected)?.dataset.inspects;
const cellValue = (input) => (input.type === "checkbox" ? input.checked : input.value);

export const refresh = () => onlySelected() && htmx.trigger(inspected, "refresh");
export const saveTyping = () => [...timers.keys()].forEach(save);

export function focusInspector() {
  unfold("inspector");
  wantsFocus = shownKey() !== onlySelected();
  if (wantsFocus) return;
  const fields = $$("input, textarea, select", inspected);
  (fields.find((field) => field.name !== "label") ?? fields[0] ?? $("button", inspected))?.focus();
}

function valueOf(control) {
  if (control.dataset.widget !== "rows") return $("input, textarea, select", control).value;
  const row = (element) => Object.fromEntries($$("[data-column]", element).map((input) => [input.dataset.column, cellValue(input)]));
  return $$(".setting-row", control).map(row);
}

async function save(control) {
  clearTimeout(timers.get(control));
  timers.delete(control);
  const node = control.closest("[data-inspects]").dataset.inspects;
  const operation = { op: "set", node, field: control.dataset.field, value: valueOf(control), base: JSON.parse(control.dataset.base) };
  control.dataset.base = JSON.stringify(operation.value);
  latest.set(control, operation);
  await edit(operation);
  if (timers.has(control) || latest.get(control) !== operation) return;
  control.removeAttribute("data-unsaved");
  refresh();
}

function changed(control, pause) {
  // While either mark is on a control, what arrives from the server leaves it alone.
  control.setAttribute("data-unsaved", "");
  control.toggleAttribute("data-typing", control.contains(document.activeElement));
  clearTimeout(timers.get(control));
  timers.set(control, setTimeout(() => save(control), pause));
}

on("input", "[data-field]", (control, { target }) => {
  const row = target.closest(".setting-row");
  if (row && !row.nextElementSibling) {
    const blank = control.appendChild(row.cloneNode(true));
    $$("input:not([type=checkbox])", blank).forEach((input) => (input.value = ""));
  }
  changed(control, target.matches("select, [type=checkbox]") ? 0 : TYPING_PAUSE);
});
on("focusout", "[data-field]", (control, { relatedTarget }) => {
  if (control.contains(relatedTarget)) return;
  control.removeAttribute("data-typing");
  if (timers.has(control)) save(control);
});
on("click", "[data-remove-row]", (button) => {
  const [control, row] = [button.closest("[data-field]"), button.closest(".setting-row")];
  $("[data-column]", row.nextElementSibling).focus(); // or the next key would reach the canvas, and act on the node
  row.remove();
  changed(control, 0);
});
on("change", "[name=stream]", async (box) => {
  box.setAttribute("data-unsaved", "");
  await edit({ op: "stream", wire: shownKey(), stream: box.checked });
  box.removeAttribute("data-unsaved");
  refresh();
});
on("change", "#graph-name", (input) => edit({ op: "rename", name: input.value }).then(({ name }) => name && (input.value = name)));
on("htmx:afterRequest", "#inspected form", (form) => form.reset());

inspected.addEventListener("htmx:configRequest", ({ detail, target }) => {
  if (target === inspected) detail.parameters.key = onlySelected();
  else if (target.id === "crossed") detail.parameters.wire = shownKey();
});
inspected.addEventListener("htmx:afterSettle", () => wantsFocus && shownKey() === onlySelected() && focusInspector());

hear("selected", () => {
  saveTyping();
  wantsFocus = false;
  inspected.replaceChildren(); // so that nothing is typed into the form of what was selected before
  if (selection.size) panel.dataset.showing = selection.size > 1 ? "several" : "one";
  else delete panel.dataset.showing;
  $("#selected-count").textContent = selection.size;
  refresh();
});
hear("board-changed", refresh);
hear("leaving", saveTyping);
document.addEventListener("visibilitychange", saveTyping);
