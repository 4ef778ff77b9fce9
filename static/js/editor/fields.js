// Saves each of the inspector's fields as it is typed. A new name for a row or a port counts when its field is left.
import { $, announce, hear, on } from "../lib/dom.js";
import { edit } from "./outbox.js";
import * as rows from "./rows.js";

const TYPING_PAUSE = 350;
const timers = new Map();
const latest = new WeakMap();
const underWay = new WeakSet(); // fields whose last save was of typing that may still go on
let typing = null; // the input that has been typed in and not left yet, and what its field showed before

const controlOf = (input) => input.closest("[data-field]");

/** The operation that would store what the field now holds. */
export function operationFor(control) {
  const isTable = control.dataset.widget === "rows";
  return {
    op: "set",
    node: control.closest("[data-inspects]").dataset.inspects,
    field: control.dataset.field,
    ...(isTable
      ? rows.contentsOf(control, typing?.input)
      : { value: rows.valueIn($("input, textarea, select", control)) }),
    base: JSON.parse(control.dataset.base),
    continues: underWay.has(control),
    is_typing: typing?.control === control,
    place: control.dataset.place, // for the dialog, should it be refused
  };
}

async function save(control, more = {}) {
  clearTimeout(timers.get(control));
  timers.delete(control);
  const operation = { ...operationFor(control), ...more };
  rows.noteStored(control, typing?.input);
  control.dataset.base = JSON.stringify(operation.value);
  control.setAttribute("data-unsaved", "");
  latest.set(control, operation);
  underWay.add(control);
  const { shown, error } = await edit(operation);
  if (timers.has(control) || latest.get(control) !== operation) return;
  if (error) control.removeAttribute("data-typed");
  else control.dataset.base = JSON.stringify(shown ?? operation.value);
  if (!error && rows.hasPendingNames(control)) return;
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

/** The input is left, so the names in it count. */
function leaveInput() {
  if (!typing) return;
  const { input, control, before } = typing;
  typing = null;
  if (!input.isConnected) return;
  if (control.matches("[data-names-ports]")) save(control, { entered_with: before });
  else if (rows.isNameCell(input)) {
    save(control);
    rows.explainName(input.closest(".setting-row"));
  }
}

function sendWhatWaits() {
  for (const control of [...timers.keys()]) save(control);
}

/** For when the author has gone on to something else. */
export function saveTyping() {
  leaveInput();
  sendWhatWaits();
}

on("input", "[data-field]", (control, { target, detail }) => {
  const row = target.closest(".setting-row");
  if (row) rows.keepAnEmptyRow(row);
  if (target.matches("select, [type=checkbox]") || detail?.isClick) return clicked(control);
  if (target === document.activeElement && typing?.input !== target) {
    typing = { input: target, control, before: JSON.parse(control.dataset.base) };
  }
  changed(control);
});
on("focusout", "[data-field]", (control, { target, relatedTarget }) => {
  // Somebody who looks at another window has not left the field, and may come back to finish a name.
  if (target === document.activeElement) return sendWhatWaits();
  leaveInput();
  if (control.contains(relatedTarget)) return;
  const hadPendingNames = rows.hasPendingNames(control);
  if (timers.has(control) || hadPendingNames) save(control);
  else if (control.matches("[data-named][data-typed]")) announce("field-settled"); // to show a colleague's rows
  rows.dropPendingNames(control);
  underWay.delete(control);
});
on("keydown", "[data-field] input", (_input, { key, isComposing }) => key === "Enter" && !isComposing && saveTyping());
on("click", "[data-remove-row]", (button) => {
  const control = controlOf(button);
  const row = button.closest(".setting-row");
  $("[data-column]", row.nextElementSibling).focus();
  saveTyping();
  row.remove();
  clicked(control);
});
hear("typing-wanted", ({ isLeaving }) => (isLeaving ? saveTyping() : sendWhatWaits()));
document.addEventListener("visibilitychange", sendWhatWaits);
