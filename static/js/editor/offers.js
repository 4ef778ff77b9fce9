// The list of a service's tools under a field. A tick types into that field, which saves, merges and undoes as any does.
import { $, $$, on, toast } from "../lib/dom.js";
import { showArgumentForm } from "./argument_form.js";

const fieldOf = (list) => $("[data-field] input", list.closest(".field"));
const namesIn = (field) => field.value.split(/[\s,]+/).filter(Boolean);
const boxesOf = (list) => $$("li input", list);
// A tool may be chosen as the model calls it, with “_” for each dot.
const isNamed = (box, name) => name === box.value || name === box.value.replaceAll(".", "_");

function show(list) {
  const names = namesIn(fieldOf(list));
  if (list.dataset.unticked === fieldOf(list).value) return;
  delete list.dataset.unticked;
  for (const box of boxesOf(list)) {
    box.checked = names.length ? names.some((name) => isNamed(box, name)) : "default" in box.dataset;
  }
  showArgumentForm(list);
}

const showAll = () => $$(".offers").forEach(show);

function store(list, names) {
  delete list.dataset.unticked;
  const field = fieldOf(list);
  field.value = names.join(", ");
  field.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: { isClick: true } }));
}

on("change", ".offers li input", (box) => {
  const list = box.closest(".offers");
  const names = $$("li input:checked", list).map((each) => each.value);
  if (names.length) return store(list, names);
  box.checked = true; // an empty list would stand for all
  toast(box.closest("ul").dataset.textLast);
});
// It is not stored, since an empty list stands for all. The next tick stores that one alone.
on("click", "[data-untick]", (button) => {
  const list = button.closest(".offers");
  list.dataset.unticked = fieldOf(list).value;
  for (const box of boxesOf(list)) box.checked = false;
});
on("input", "[data-offer-filter]", (filter) => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const row of $$("li", filter.closest(".offers"))) {
    row.hidden = !words.every((word) => row.textContent.toLowerCase().includes(word));
  }
});
on("click", "[data-list-again]", (button) => htmx.trigger(button.closest(".offers"), "again"));
on("input", "[data-field]", showAll);
document.addEventListener("htmx:afterSettle", showAll);
// Its reader may come back from signing in, or from mending the connection.
const listAgain = () => document.hidden || $("[data-list-again]")?.click();
addEventListener("focus", listAgain);
document.addEventListener("visibilitychange", listAgain);
