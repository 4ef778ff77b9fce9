// The drawer under the canvas, which holds the list of runs or one trace.
import { $, $$, announce, hear, on } from "../lib/dom.js";
import { hasMovedOnSince } from "../lib/focus.js";
import { canvas, cards } from "./board.js";
import { saveTyping } from "./fields.js";
import { saved } from "./outbox.js";
import { select } from "./selection.js";

const drawer = $("#drawer");
let opener = null;
let isBehind = false; // a run has ended since the drawer last asked
let openSteps = [];

const wasClicked = ({ requestConfig }) => requestConfig.triggeringEvent.type === "click";

export function closeDrawer() {
  htmx.trigger(drawer, "htmx:abort"); // or the answer would open it again
  drawer.replaceChildren();
  (opener?.isConnected ? opener : canvas).focus();
  announce("trace-closed");
}

hear("run-ended", () => {
  isBehind = true;
});
hear("htmx:beforeRequest", ({ target }) => {
  if (target === drawer) isBehind = false;
});
drawer.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
  if (target !== drawer) return;
  openSteps = wasClicked(detail) ? [] : $$("[data-step][open]", drawer).map((step) => step.dataset.step);
});
drawer.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== drawer) return;
  for (const step of $$("[data-step]", drawer)) step.open = openSteps.includes(step.dataset.step);
  if (isBehind) setTimeout(announce, 0, "run-ended"); // once this request is over, or the next would be dropped
});
drawer.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target !== drawer) return;
  const head = $("[data-trace]", drawer);
  if (head) announce("trace-opened", { run: head.dataset.trace, states: JSON.parse(head.dataset.states) });
  if (!wasClicked(detail) || hasMovedOnSince(detail.xhr)) return;
  if (document.activeElement !== document.body && !drawer.contains(document.activeElement)) opener = document.activeElement;
  drawer.focus();
});
drawer.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  closeDrawer();
});
// The inspector follows, so that a step can be changed and run again without looking for its card.
on("click", "[data-step-of] > summary", ({ parentNode: step }) => {
  if (!step.open && cards.has(step.dataset.stepOf)) select([step.dataset.stepOf]);
});

// A step runs again on the settings that the server has, so what was just typed must get there first.
on("htmx:confirm", ".step-body form", async (form, event) => {
  event.preventDefault();
  const button = $("button", form);
  button.disabled = true;
  saveTyping();
  await saved();
  button.disabled = false;
  event.detail.issueRequest(true);
});
