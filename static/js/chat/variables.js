// The fields for an entry's variables. What is typed in them outlasts a reload, as a message's draft does.
import { $, $$, on, stored } from "../lib/dom.js";

const kept = stored("sessionStorage", `variables:${location.pathname}`, []);

const typed = () => $$("[data-variable]").map((field) => [field.dataset.variable, field.value]);

/** An empty field is left out, so that the variable's default holds. */
export const typedVariables = () => Object.fromEntries(typed().filter(([, value]) => value !== ""));

export const wereTypedIn = () => kept.get().length > 0;

function restore() {
  const values = new Map(kept.get());
  for (const field of $$("[data-variable]")) field.value ||= values.get(field.dataset.variable) ?? "";
}

on("input", "[data-variable]", () => kept.set(typed()));
new MutationObserver(restore).observe($("#variables"), { childList: true, subtree: true });
restore();
