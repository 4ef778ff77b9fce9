// A field for a template, an expression or code: marks its names, opens it large, and previews what it comes to.
import { $, $$, hear, on } from "../lib/dom.js";

const NAMES =
  /(?<![\w.])(?:input|data|message|files|all_files|user|now|headers|(?:vars|state|steps)(?:\.\w+|\[[^\]\n]*\])?)(?!\w)/g;
const MARKED = { template: /\{\{.*?\}\}|\{%.*?%\}/g, expression: NAMES, code: NAMES };

function markedLine(text, pattern) {
  const line = document.createElement("div");
  let position = 0;
  for (const { 0: found, index } of text.matchAll(pattern)) {
    line.append(text.slice(position, index), Object.assign(document.createElement("mark"), { textContent: found }));
    position = index + found.length;
  }
  line.append(text.slice(position) || (text ? "" : " "));
  return line;
}

/** A text area cannot mark a part of its text, so a copy of the text lies under it. */
function mark(area) {
  const copy = area.previousElementSibling;
  if (!copy?.matches(".marks")) return;
  const lines = area.value.split("\n").map((text) => markedLine(text, MARKED[area.dataset.language]));
  lines[area.closest(".field").dataset.faultyLine - 1]?.classList.add("faulty");
  copy.replaceChildren(...lines);
  copy.scrollTop = area.scrollTop;
}

let previews = 0;
async function preview() {
  const panel = $("#preview[open]");
  if (!panel) return;
  const mine = ++previews;
  const response = await fetch(panel.dataset.url).catch(() => null);
  const html = response?.ok && !response.redirected && (await response.text());
  if (mine !== previews) return;
  if (html) $(".stack", panel).innerHTML = html;
  else $(".stack", panel).textContent = document.body.dataset.textFailed;
}

const inspected = $("#inspected");
inspected.addEventListener("htmx:afterSettle", () => $$("textarea[data-language]", inspected).forEach(mark));
inspected.addEventListener("toggle", preview, true);
inspected.addEventListener("scroll", ({ target }) => target.matches("textarea") && mark(target), true);
on("input", "textarea[data-language]", mark);
hear("board-changed", preview);

on("click", "[data-enlarge]", (button) => {
  const field = button.closest(".field");
  field.toggleAttribute("data-large");
  $("textarea", field).focus();
});
// The dimmed page around a large field belongs to the body.
document.body.addEventListener("click", ({ target }) => {
  if (target === document.body) $("[data-large]")?.removeAttribute("data-large");
});
inspected.addEventListener("keydown", (event) => {
  const large = event.target.closest("[data-large]");
  if (!large || event.key !== "Escape" || event.defaultPrevented) return;
  large.removeAttribute("data-large");
  event.stopPropagation();
});
