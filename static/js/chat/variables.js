// The fields for an entry's variables. What is typed in them outlasts a reload, as a message's draft does.
import { $, $$, on, parse, stored } from "../lib/dom.js";
import { morphChildren } from "../lib/morph.js";
import { putInto, valueIn } from "../lib/values.js";

const kept = stored("sessionStorage", `variables:${location.pathname}`, []);
const typed = new Map(kept.get());

const fields = (root) => $$("[data-variable]", root);

/** An empty field is left out, so that the variable's default holds. */
export function typedVariables() {
  const pairs = fields().map((field) => [field.dataset.variable, valueIn(field)]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== ""));
}

export const wereTypedIn = () => typed.size > 0;
export const isForm = () => Boolean($("#variables [data-form]"));

/** Points at the first field that must be filled in, if there is one. */
export function areFilledIn() {
  const missing = fields().find((field) => !field.validity.valid);
  missing?.closest(".variables").setAttribute("open", "");
  missing?.reportValidity();
  return !missing;
}

/** For when the entry has been edited. */
export function replaceFields(html) {
  const fresh = parse(html);
  restore(fresh); // first, since a field that is emptied and filled again loses its selection and its undo
  morphChildren($("#variables"), fresh);
}

function restore(root) {
  for (const field of fields(root).filter((each) => typed.has(each.dataset.variable))) {
    putInto(field, typed.get(field.dataset.variable));
  }
}

on("input", "[data-variable]", (field) => {
  typed.set(field.dataset.variable, valueIn(field));
  kept.set([...typed]);
});
restore(document);
