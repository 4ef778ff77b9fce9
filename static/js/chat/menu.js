// The editor's menu of conversations, and the title above the chat.
import { $, hear, on } from "../lib/dom.js";
import { titleOf } from "./turns.js";

const conversation = () => $("#log").dataset.conversation;

on("htmx:beforeRequest", "[data-renames]", (form) => {
  if (form.dataset.renames === conversation()) $("#conversation-title").textContent = form.elements.title.value;
});
on("click", "#conversations summary", ({ parentNode: details }, event) => {
  event.preventDefault(); // opened here, since a field that is still folded away takes no focus
  details.open = !details.open;
  if (details.open) $("input", details).select();
});
// The rows of last time would be replaced under the user's hands.
on("htmx:beforeRequest", ".conversation-title", () => $("#conversations").replaceChildren());
on("htmx:afterSwap", "#conversations", (menu) => {
  $(`[data-renames="${conversation()}"]`, menu)?.closest("#conversations > *").setAttribute("aria-current", "true");
});
hear("turn-updated", ({ turn }) => {
  const title = $("#conversation-title[data-untitled]");
  title?.replaceChildren(titleOf(turn));
  title?.removeAttribute("data-untitled");
});
hear("conversation-lost", () => {
  const title = $("#conversation-title");
  title.textContent = title.dataset.textUntitled;
  title.setAttribute("data-untitled", "");
});
