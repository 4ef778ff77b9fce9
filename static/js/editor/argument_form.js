// A field for each argument of the chosen tool. The fields are a view of the node's expression `arguments`.
import { $, $$, on } from "../lib/dom.js";
import { mayFit, membersOf, objectOf, toExpression, toTyped } from "./argument_text.js";
import { saveTyping } from "./fields.js";

const expression = () => $("#setting-arguments");

function store(members) {
  expression().value = objectOf(members);
  expression().dispatchEvent(new Event("input", { bubbles: true }));
}

function rowFor(field, list) {
  const row = $("template", list).content.firstElementChild.cloneNode(true);
  const [input, options, kind] = [$("input", row), $("datalist", row), $("[data-kind]", row)];
  $("code", row).textContent = field.name;
  const notes = [field.type, field.required && kind.dataset.textRequired, field.isForeign && kind.dataset.textForeign];
  kind.textContent = notes.filter(Boolean).join(", ");
  $("[data-about]", row).textContent = field.help;
  options.id = `options-${field.name}`;
  options.append(...field.options.map((option) => new Option(option)));
  input.setAttribute("list", options.id);
  input.placeholder = field.default;
  Object.assign(input.dataset, { argument: field.name, type: field.type });
  return row;
}

/** Those of the tool, and then any that another tool has left, so that they can be seen and cleared. */
function fieldsOf(chosen, members) {
  const own = JSON.parse(chosen?.dataset.fields ?? "[]");
  const left = chosen ? [...members.keys()].filter((name) => !own.some((field) => field.name === name)) : [];
  return [...own, ...left.map((name) => ({ name, type: "", isForeign: true, help: "", default: "", options: [] }))];
}

function isFaulty(input, field) {
  if (field.isForeign || !input.value) return Boolean(input.value ? field.isForeign : field.required);
  return !mayFit(input.value, field.type);
}

export function showArgumentForm(list) {
  const form = $("[data-argument-form]", list);
  if (!form) return;
  const [chosen, members] = [$("li input:checked", list), membersOf(expression().value)];
  const fields = fieldsOf(chosen, members ?? new Map());
  const key = JSON.stringify([chosen?.value, ...fields.map((field) => field.name)]);
  if (form.dataset.of !== key && !(form.contains(document.activeElement) && form.dataset.tool === chosen?.value)) {
    form.replaceChildren(...fields.map((field) => rowFor(field, list)));
    Object.assign(form.dataset, { of: key, tool: chosen?.value });
  }
  form.hidden = !members;
  $("[data-form-help]", list).hidden = !(members && fields.length);
  $("[data-no-form]", list).hidden = Boolean(members) || !chosen;
  for (const input of members ? $$("[data-argument]", form) : []) {
    const source = members.get(input.dataset.argument) ?? "";
    const isBeingTyped = input === document.activeElement && toExpression(input.value, input.dataset.type) === source;
    if (!isBeingTyped) input.value = toTyped(source, input.dataset.type);
    const field = fields.find(({ name }) => name === input.dataset.argument);
    input.ariaInvalid = field && isFaulty(input, field) ? "true" : null;
  }
}

on("input", "[data-argument]", (input) => {
  const members = membersOf(expression().value);
  const source = toExpression(input.value, input.dataset.type);
  if (source) members.set(input.dataset.argument, source);
  else members.delete(input.dataset.argument);
  store(members);
});
on("focusout", "[data-argument]", () => saveTyping()); // so that undo takes edits back in their order
