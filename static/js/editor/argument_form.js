// A field for each argument of the chosen tool. The fields are a view of the node's expression `arguments`.
import { $, $$, on } from "../lib/dom.js";
import { membersOf, objectOf, toExpression, toTyped } from "./argument_text.js";

const expression = () => $("#setting-arguments");

function store(members) {
  expression().value = objectOf(members);
  expression().dispatchEvent(new Event("input", { bubbles: true }));
}

function rowFor(field, list) {
  const row = $("template", list).content.firstElementChild.cloneNode(true);
  const [input, options, kind] = [$("input", row), $("datalist", row), $("[data-kind]", row)];
  $("code", row).textContent = field.name;
  kind.textContent = [field.type, field.required && kind.dataset.textRequired].filter(Boolean).join(", ");
  $("[data-about]", row).textContent = field.help;
  options.id = `options-${field.name}`;
  options.append(...field.options.map((option) => new Option(option)));
  input.setAttribute("list", options.id);
  input.placeholder = field.default;
  Object.assign(input.dataset, { argument: field.name, type: field.type });
  return row;
}

/** With `dropsOthers`, as when another tool has been chosen, arguments that it does not take are removed. */
export function showArgumentForm(list, { dropsOthers = false } = {}) {
  const form = $("[data-argument-form]", list);
  if (!form) return;
  const chosen = $("li input:checked", list);
  const fields = JSON.parse(chosen?.dataset.fields ?? "[]");
  if (form.dataset.of !== chosen?.value) form.replaceChildren(...fields.map((field) => rowFor(field, list)));
  form.dataset.of = chosen?.value ?? "";
  const members = membersOf(expression().value);
  form.hidden = !members;
  $("[data-form-help]", list).hidden = !(members && fields.length);
  $("[data-no-form]", list).hidden = Boolean(members) || !chosen;
  if (!members) return;
  for (const input of $$("[data-argument]", form)) {
    const source = members.get(input.dataset.argument) ?? "";
    const isBeingTyped = input === document.activeElement && toExpression(input.value, input.dataset.type) === source;
    if (!isBeingTyped) input.value = toTyped(source, input.dataset.type);
  }
  const taken = new Map([...members].filter(([name]) => fields.some((field) => field.name === name)));
  if (dropsOthers && taken.size < members.size) store(taken);
}

on("input", "[data-argument]", (input) => {
  const members = membersOf(expression().value);
  const source = toExpression(input.value, input.dataset.type);
  if (source) members.set(input.dataset.argument, source);
  else members.delete(input.dataset.argument);
  store(members);
});
