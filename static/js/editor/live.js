// Shows a run on the canvas: the state of each step, and the wires along which tokens are moving.
import { $, $$, announce, hear, on } from "../lib/dom.js";
import { cards, wires } from "./board.js";

const lastTurn = () => $$("#turns > .turn").at(-1)?.dataset.run;
let shownRun = lastTurn();

function showRun(run, states = {}) {
  shownRun = run;
  $$("[data-node][data-state]").forEach((card) => delete card.dataset.state);
  mark(states);
  announce("run-shown");
}

function mark(states) {
  for (const [node, state] of Object.entries(states)) cards.get(node)?.setAttribute("data-state", state);
}

function markFlow() {
  const flowing = new Set($$("#turns > :last-child [data-along]").map((part) => wires.get(part.dataset.along)));
  $$("[data-flowing]").forEach((wire) => flowing.has(wire) || wire.removeAttribute("data-flowing"));
  flowing.forEach((wire) => wire?.setAttribute("data-flowing", ""));
}

hear("turn-updated", ({ turn, updates }) => {
  if (turn.nextElementSibling || updates.every(({ type }) => type === "token" || type === "blocks")) return;
  if (turn.dataset.run !== shownRun) showRun(turn.dataset.run);
  for (const update of updates) if (update.type === "nodes") mark(update.states);
  markFlow();
  if (turn.dataset.status === "running") return;
  announce("run-shown");
  announce("run-ended");
});
hear("conversation-opened", () => {
  showRun(lastTurn());
  markFlow();
});
hear("socket:locked", () => {
  $$("[data-node][data-state=running]").forEach((card) => delete card.dataset.state);
  $$("[data-flowing]").forEach((wire) => wire.removeAttribute("data-flowing"));
});
hear("trace-opened", ({ run, states }) => showRun(run, states));
hear("trace-closed", () => shownRun === lastTurn() || showRun(lastTurn()));
on("htmx:configRequest", "#crossed", (crossed, { detail }) => (detail.parameters.run = shownRun ?? ""));
