// The fixes for problems, and their count, which stays on the canvas while the inspector shows something else.
import { $, hear, on } from "../lib/dom.js";
import { post } from "./add.js";
import { boundsOf, canvas } from "./board.js";
import { edit } from "./outbox.js";
import { unfold } from "./panels.js";
import { select } from "./selection.js";
import { reveal } from "./viewport.js";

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

async function fix(button) {
  const operation = JSON.parse(button.dataset.operation);
  const list = button.closest("#problems, #inspected");
  const added = operation.op === "add" ? await post(operation) : await edit(operation).then(() => []);
  if (added.length) reveal(boundsOf(added));
  // The button has gone, or now stands for the next problem.
  if ([button, document.body].includes(document.activeElement)) {
    const next = list.id === "problems" && $("[data-operation]", list);
    (next || canvas).focus({ preventScroll: true });
  }
}

on("click", "[data-operation]", fix);
hear("board-changed", count);
count();
