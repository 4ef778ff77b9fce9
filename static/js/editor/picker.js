// A list to search and pick from, for adding a node, wiring a port or going to a node.
import { $, $$ } from "../lib/dom.js";

const SHOWN = 60;
const [dialog, search, list] = [$("#picker"), $("#picker-search"), $("#picker-options")];
let options = [];
let shown = [];
let current = 0;

/** Each option has `icon`, `title`, `detail`, `words`, `role` and `choose`. */
export function pick(offered) {
  options = offered;
  search.value = "";
  filter();
  dialog.showModal();
}

function filter() {
  const typed = search.value.trim().toLowerCase();
  const rank = ({ title, words = "", detail }) => {
    const name = title.toLowerCase();
    return [name === typed, name.startsWith(typed), `${name} ${words}`.includes(typed), detail.toLowerCase().includes(typed)].indexOf(true);
  };
  const ranked = options.map((option) => [rank(option), option]).filter(([place]) => place >= 0);
  shown = ranked.sort(([one], [other]) => one - other).slice(0, SHOWN).map(([, option]) => option);
  list.replaceChildren(...shown.map(row));
  $("#picker-none").hidden = shown.length > 0;
  highlight(0);
}

function row(option, index) {
  const element = Object.assign(document.createElement("div"), { id: `option-${index}`, role: "option" });
  const text = (tag, textContent) => Object.assign(document.createElement(tag), { textContent, className: "clip" });
  element.dataset.role = option.role;
  element.append(option.icon.cloneNode(true), text("b", option.title), text("small", option.detail));
  element.addEventListener("click", () => choose(option));
  return element;
}

function highlight(index) {
  current = (index + shown.length) % shown.length;
  $$("[role=option]", list).forEach((element, place) => (element.ariaSelected = place === current));
  search.setAttribute("aria-activedescendant", list.children[current]?.id ?? "");
  list.children[current]?.scrollIntoView({ block: "nearest" });
}

function choose(option) {
  dialog.close();
  search.blur(); // it may keep the focus until the next frame, and with it the next key
  option.choose();
}

search.addEventListener("input", filter);
search.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "ArrowDown") highlight(current + 1);
  else if (event.key === "ArrowUp") highlight(current - 1);
  else if (event.key === "Enter" && shown[current]) choose(shown[current]);
  else return;
  event.preventDefault();
});
dialog.addEventListener("pointerdown", (event) => event.target === dialog && dialog.close());
