// The fields of a question that a run asks. What is typed in them outlasts a reload.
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

on("input", "[data-answer]", (field) => {
  drafts.set(keyOf(field), valueIn(field));
  kept.set([...drafts].slice(-DRAFTS_KEPT));
});
on("keydown", "input[data-answer]", (field, event) => {
  if (event.key === "Enter" && !event.isComposing) $("[data-decide=approve]", field.closest(".approval")).click();
});
hear("turn-updated", ({ updates }) => updates.some(({ type }) => type === "turn" || type === "item") && restore());
hear("conversation-opened", restore);
restore();
