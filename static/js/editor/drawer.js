// The drawer under the canvas, which holds the list of runs or one trace.
import { $, announce, on } from "../lib/dom.js";
import { canvas, cards } from "./board.js";
import { saveTyping } from "./fields.js";
import { saved } from "./outbox.js";
import { select } from "./selection.js";

const drawer = $("#drawer");
let opener = null;

export function closeDrawer() {
  drawer.replaceChildren();
  (opener?.isConnected ? opener : canvas).focus();
  announce("trace-closed");
}

drawer.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  if (target !== drawer) return;
  const head = $("[data-trace]", drawer);
  if (head) announce("trace-opened", { run: head.dataset.trace, states: JSON.parse(head.dataset.states) });
  if (detail.requestConfig.triggeringEvent.type !== "click") return; // it refreshed itself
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
