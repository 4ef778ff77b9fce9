// The count of problems stays on the canvas while the inspector, which lists them, shows something else.
import { $, hear } from "../lib/dom.js";
import { unfold } from "./panels.js";
import { select } from "./selection.js";

const button = $("#problem-count");

function count() {
  const badge = $("#problems .badge");
  button.hidden = !badge;
  button.classList.toggle("error", Boolean($("#problems .error")));
  $("b", button).textContent = badge?.textContent;
}

export function showProblems() {
  select([]);
  unfold("inspector");
  $("#problems button")?.focus();
}

hear("board-changed", count);
count();
