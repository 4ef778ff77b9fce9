// The inbox's page. What is typed for one question outlasts answering another, and new questions show by themselves.
import "./lib/answering.js";
import { $, $$, hear, on, stored } from "./lib/dom.js";
import { putInto, valueIn } from "./lib/values.js";

const DRAFTS_KEPT = 50;
const FIELDS = "[data-posted]";

const kept = stored("sessionStorage", "inbox", []);
const drafts = new Map(kept.get());

const keyOf = (field) => [field.form.action, field.form.elements.question.value, field.name].join(" ");

for (const field of $$(FIELDS).filter((each) => drafts.has(keyOf(each)))) {
  putInto(field, drafts.get(keyOf(field)));
  field.closest("details")?.setAttribute("open", "");
}
on("input", FIELDS, (field) => {
  drafts.set(keyOf(field), valueIn(field));
  kept.set([...drafts].slice(-DRAFTS_KEPT));
});
hear("inbox-changed", () => $(".approval:focus-within") || location.replace(location.href));
