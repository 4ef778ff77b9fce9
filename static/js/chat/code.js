// Gives each block of code in a finished answer a button that copies it.
import { $, $$, hear } from "../lib/dom.js";

function addButtons(within) {
  for (const code of $$(".turn:not([data-status=running]) .prose pre > code:first-child", within)) {
    const button = $("#copy-code").content.firstElementChild.cloneNode(true);
    button.dataset.copy = code.textContent;
    code.before(button);
  }
}

hear("turn-updated", ({ turn }) => turn.dataset.status === "running" || addButtons(turn));
document.addEventListener("htmx:afterSwap", () => addButtons(document));
addButtons(document);
