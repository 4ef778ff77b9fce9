// Lists what a step can read, under the field that is being typed in, and puts the chosen name there.
import { $, $$, on, toast } from "../lib/dom.js";

const OPEN_TAG = /\{\{ *([\p{L}\p{N}_.]*)$/u;
const BEGUN_NAME = /(?<![\w.])(?:vars|state|steps)\.[\p{L}\p{N}_.]*$/u;
const WORD = /[\p{L}\p{N}_.]*$/u;
const GAP = 4;

const list = $("#names");
let field = null; // the one for which the list is open
let isByButton = false;

const options = () => $$("[role=option]:not([hidden])", list);
const beforeCaret = (input) => input.value.slice(0, input.selectionStart);
const isTemplate = (input) => input.dataset.language === "template";
const isInsideTag = (text) => /\{[{%](?:(?!\}\}|%\}).)*$/s.test(text);

function asksForNames(input) {
  const text = beforeCaret(input);
  return isTemplate(input)
    ? OPEN_TAG.test(text) || (isInsideTag(text) && BEGUN_NAME.test(text))
    : BEGUN_NAME.test(text);
}

async function open(input, byButton) {
  [field, isByButton] = [input, byButton];
  const response = await fetch(input.closest("[data-inspects]").dataset.namesAt).catch(() => null);
  const html = response?.ok && !response.redirected && (await response.text());
  if (field !== input) return;
  if (!html && byButton) toast(document.body.dataset.textFailed);
  list.innerHTML = html || "";
  narrow();
}

function close() {
  field?.removeAttribute("aria-activedescendant");
  field = null;
  list.replaceChildren();
  list.togglePopover(false);
}

/** In plain text, the word before the caret is no beginning of a name. */
function typedWord() {
  const text = beforeCaret(field);
  return isTemplate(field) && !isInsideTag(text) ? "" : text.match(WORD)[0];
}

function narrow() {
  const word = typedWord().toLowerCase();
  for (const option of list.children) option.hidden = !option.dataset.words.toLowerCase().includes(word);
  list.togglePopover(options().length > 0);
  choose(bestFor(typedWord()));
  const box = lineOfCaret().getBoundingClientRect();
  const left = Math.min(box.left, innerWidth - list.offsetWidth - GAP);
  const [below, above] = [box.bottom + GAP, box.top - GAP - list.offsetHeight];
  const lowest = innerHeight - list.offsetHeight - GAP;
  const top = below > lowest && above > 0 ? above : Math.min(below, lowest);
  Object.assign(list.style, { left: `${Math.max(GAP, left)}px`, top: `${top}px` });
}

/** The name that was typed in full, else one that begins so, and only then one that has the word in it or in its title. */
function bestFor(typed) {
  const word = typed.toLowerCase();
  const tests = [
    (name) => name === typed,
    (name) => name.toLowerCase() === word,
    (name) => name.toLowerCase().endsWith(`.${word}`),
    (name) => name.toLowerCase().startsWith(word),
    (name) => name.toLowerCase().includes(`.${word}`),
  ];
  return tests.map((test) => options().find(({ dataset }) => test(dataset.name))).find(Boolean) ?? options()[0];
}

/** In the copy of the text that lies under the field, if it has one. */
function lineOfCaret() {
  const copy = field.previousElementSibling;
  return (copy?.matches(".marks") && copy.children[beforeCaret(field).split("\n").length - 1]) || field;
}

function choose(option) {
  for (const each of list.children) each.ariaSelected = String(each === option);
  if (!option) return;
  field.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function insert(name) {
  const input = field;
  const [text, after] = [beforeCaret(input), input.value.slice(input.selectionEnd)];
  const openTag = isTemplate(input) && text.match(OPEN_TAG);
  const begun = openTag ? openTag[0] : typedWord();
  const isClosed = /^[^{]*\}\}/.test(after);
  let written = name;
  if (openTag) written = isClosed ? `{{ ${name}` : `{{ ${name} }}`;
  else if (isTemplate(input) && !isInsideTag(text)) written = `{{ ${name} }}`;
  close();
  const isInName = isClosed || !isTemplate(input);
  const restOfName = isInName ? after.match(/^[\p{L}\p{N}_]*/u)[0] : "";
  input.setSelectionRange(text.length - begun.length, input.selectionEnd + restOfName.length);
  document.execCommand("insertText", false, written); // unlike setting the value, this can be undone
  close();
}

function step(by) {
  const shown = options();
  const place = shown.findIndex((option) => option.ariaSelected === "true");
  choose(shown.at((place + by) % shown.length));
}

const take = () => insert($("[aria-selected=true]", list).dataset.name);
const KEYS = { ArrowDown: () => step(1), ArrowUp: () => step(-1), Enter: take, Tab: take, Escape: close };

on("input", "[data-language]", (input, { inputType, data }) => {
  const goesOn = field === input && isByButton && !/\s/.test(data ?? "") && typedWord();
  if (!inputType || !(goesOn || asksForNames(input))) close();
  else if (field === input) narrow();
  else open(input, false);
});
$("#inspected").addEventListener(
  "keydown",
  (event) => {
    if (!options().length || event.isComposing) return;
    if (event.key === "ArrowLeft" || event.key === "ArrowRight") close();
    if (!(event.key in KEYS)) return;
    event.preventDefault();
    event.stopPropagation();
    KEYS[event.key]();
  },
  true,
);
on("click", "[data-offer-names]", (button) => {
  const inputs = $$("[data-language]", button.closest(".field"));
  const input = inputs.find((each) => each === document.activeElement) ?? inputs[0];
  if (field === input) return close();
  if (input !== document.activeElement) input.setSelectionRange(input.value.length, input.value.length);
  input.focus();
  open(input, true);
});
// The field keeps the focus, and its caret.
on("pointerdown", "#names, [data-offer-names]", (_element, event) => event.preventDefault());
on("click", "#names [role=option]", (option) => insert(option.dataset.name));
on("click", "[data-language]", close);
on("focusout", "[data-language]", close);
