// The graph's name, in the top bar.
import { $, hear } from "../lib/dom.js";
import { canvas } from "./board.js";
import { edit, isQueued } from "./outbox.js";

const input = $("#graph-name");
let stored = input.defaultValue; // as the server last told it
let base = input.defaultValue; // what the field showed before any typing

function showStored() {
  input.value = base = stored;
}

function save() {
  if (input.value === base) return;
  const operation = { op: "rename", name: input.value, base };
  base = input.value;
  edit(operation);
}

input.addEventListener("change", save);
input.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  showStored();
  canvas.focus();
});
hear("typing-wanted", ({ isLeaving }) => isLeaving && save());
hear("made-readonly", () => (input.readOnly = true));
hear("named", (name) => {
  stored = name;
  document.title = `${name} · Provod`;
  if (input.value === base && !isQueued(({ op }) => op === "rename")) showStored();
});
