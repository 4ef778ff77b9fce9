// The fields of a question that a run asks. What is typed in them outlasts a reload.
import "../lib/answering.js";
import { $, $$, hear, on, stored } from "../lib/dom.js";
import { putInto, valueIn } from "../lib/values.js";

const DRAFTS_KEPT = 50;

const kept = stored("sessionStorage", `answers:${location.pathname}`, []);
const drafts = new Map(kept.get());

function keyOf(field) {
  return [field.closest(".turn").dataset.run, field.closest(".approval").dataset.item, field.dataset.answer].join(" ");
}

/** What to send, or null after pointing at a field that cannot be sent. A text that was not edited is left out. */
export function typedInto(question) {
  const fields = $$("[data-answer]", question);
  const edited = fields.filter((field) => !("ifChanged" in field.dataset) || drafts.has(keyOf(field)));
  const { limit, textTooLong } = $("#composer").dataset;
  const isTooLong = edited.map(valueIn).join("").length > limit;
  fields[0]?.setCustomValidity(isTooLong ? textTooLong : "");
  if (!fields.every((field) => field.reportValidity())) return null;
  return Object.fromEntries(edited.map((field) => [field.dataset.answer, valueIn(field)]));
}

function restore() {
  for (const field of $$("[data-answer]").filter((each) => drafts.has(keyOf(each)))) {
    putInto(field, drafts.get(keyOf(field)));
    field.closest(".variables details")?.setAttribute("open", "");
  }
}

const offered = new WeakSet(); // fields that have had their one chance of the focus
let isAnswering = false;

/** Whether the user is doing nothing that a move of the focus would interrupt. */
function isIdle() {
  const focused = document.activeElement;
  const isInEmptyBox = focused.matches("#composer [name=message]") && !focused.value;
  return document.hasFocus() && (focused === document.body || isInEmptyBox || focused.matches("#chat button"));
}

/** To a new question, and back to the message box once it is answered. */
function moveFocus(turn) {
  const field = $("[data-asks] [data-answer]", turn);
  if (field && !offered.has(field)) {
    offered.add(field);
    if (isIdle()) field.focus();
  } else if (!field && isAnswering && isIdle()) {
    $("#composer [name=message]").focus();
  }
  isAnswering = Boolean(field);
}

on("input", "[data-answer]", (field) => {
  drafts.set(keyOf(field), valueIn(field));
  kept.set([...drafts].slice(-DRAFTS_KEPT));
});
hear("turn-updated", ({ turn, updates }) => {
  if (!updates.some(({ type }) => type === "turn" || type === "item")) return;
  restore();
  moveFocus(turn);
});
hear("conversation-opened", restore);
restore();
