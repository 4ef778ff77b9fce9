// Keeps the inspector on the selection.
import { $, $$, announce, hear, on, parse } from "../lib/dom.js";
import { elementOf, readonly } from "./board.js";
import { operationFor, saveTyping } from "./fields.js";
import { catchUp, edit, isQueued, saved } from "./outbox.js";
import { unfold } from "./panels.js";
import { onlySelected, selection } from "./selection.js";

const TAKES_TEXT = "textarea, input:not([type=checkbox], [type=file])";
const panel = $("#inspector");
const inspected = $("#inspected");
// Takes the keys that are meant for a field which is still on its way, so that they are neither lost nor obeyed.
const standIn = $("#stand-in");
let awaited = null; // the node or wire whose first field is wanted
const typedAhead = new Map(); // by node: text that waits for the form of one that is not shown

const shownKey = () => $("[data-inspects]", inspected)?.dataset.inspects;

export function refresh() {
  const key = onlySelected();
  // A form that was loaded ahead of this tab's own queued typing would show the text from before it.
  const wouldBeBehind = shownKey() !== key && isQueued(({ op, node }) => op === "set" && node === key);
  if (key && !wouldBeBehind) htmx.trigger(inspected, "refresh");
}

export const isCatchingKeys = () => !standIn.hidden;

export function catchKeys() {
  unfold("inspector");
  standIn.hidden = false;
  standIn.focus();
}

export function takeCaughtKeys() {
  const text = standIn.value;
  Object.assign(standIn, { value: "", hidden: true });
  awaited = null;
  return text;
}

const rescue = (text) => text && announce("unplaced", { operation: { value: text } });
export const rescueCaughtKeys = () => rescue(takeCaughtKeys());

function takeTypedAhead(key) {
  const text = typedAhead.get(key) ?? "";
  typedAhead.delete(key);
  return text;
}

/** For when the author goes on to something else before the form that they were typing for has arrived. */
export function handOverCaughtKeys() {
  if (awaited) typeInto(awaited, takeCaughtKeys());
}

async function formOf(key) {
  await saved(); // or it would lack this tab's own queued typing
  const response = await fetch(`${inspected.getAttribute("hx-get")}?${new URLSearchParams({ key })}`);
  return parse(response.ok ? await response.text() : "");
}

/** Adds the text to the first field of a node that is not shown. Only its form tells which field that is. */
export async function typeInto(key, typed) {
  if (!key || !typed) return rescue(typed);
  typedAhead.set(key, takeTypedAhead(key) + typed);
  const field = await formOf(key).then(firstFieldIn, () => null);
  const control = field?.matches(TAKES_TEXT) && field.closest("[data-field]:not([data-widget=rows])");
  const text = takeTypedAhead(key);
  if (!text || !control || readonly) return rescue(text);
  field.value += text;
  edit(operationFor(control));
}

export function focusInspector() {
  unfold("inspector");
  if (!onlySelected()) return;
  standIn.value = takeTypedAhead(onlySelected()) + standIn.value; // its author has come back to it
  if (shownKey() === onlySelected()) return focusFirstField();
  awaited = onlySelected();
  if (!readonly) catchKeys();
}

function firstFieldIn(form) {
  const fields = $$("input, textarea, select", form);
  return fields.find(({ name }) => name !== "label") ?? fields[0] ?? $("button", form);
}

function focusFirstField() {
  const field = firstFieldIn(inspected);
  if (standIn.hidden || document.activeElement === standIn) field?.focus();
  if (!field?.matches(TAKES_TEXT)) return rescueCaughtKeys();
  const text = takeCaughtKeys();
  if (!text) return;
  field.value += text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

function showSelection() {
  saveTyping();
  const control = document.activeElement.closest("[data-field]");
  if (control && !elementOf(shownKey()) && document.activeElement.matches(TAKES_TEXT)) {
    announce("unplaced", { operation: operationFor(control), isDeleted: true });
  }
  handOverCaughtKeys();
  inspected.replaceChildren(); // so that nothing is typed into the form of what was selected before
  if (selection.size) panel.dataset.showing = selection.size > 1 ? "several" : "one";
  else delete panel.dataset.showing;
  $("#selected-count").textContent = selection.size;
  refresh();
}

function disableForm() {
  for (const control of $$("fieldset, input, button:not([data-reveal])", inspected)) control.disabled = true;
}

on("change", "[name=stream]", async (box) => {
  box.setAttribute("data-unsaved", "");
  await edit({ op: "stream", wire: shownKey(), stream: box.checked });
  box.removeAttribute("data-unsaved");
  refresh();
});
on("htmx:afterRequest", "#inspected form", (form) => form.reset());

inspected.addEventListener("htmx:configRequest", ({ detail, target }) => {
  if (target === inspected) detail.parameters.key = onlySelected();
  else if (target.id === "crossed") detail.parameters.wire = shownKey();
});
inspected.addEventListener("htmx:sendError", (event) => {
  if (event.target !== inspected) return;
  event.stopPropagation(); // the top bar says it, and the inspector is loaded again once the server is back
  catchUp();
});
inspected.addEventListener("htmx:afterSettle", () => awaited && shownKey() === awaited && focusFirstField());

hear("made-readonly", () => {
  rescueCaughtKeys();
  disableForm();
  inspected.addEventListener("htmx:afterSettle", disableForm); // a form may be on its way
});
hear("selected", showSelection);
hear("board-changed", refresh);
hear("field-settled", refresh);
hear("leaving", () => {
  rescueCaughtKeys();
  [...typedAhead.keys()].map(takeTypedAhead).forEach(rescue);
});
