// The editor's menu of conversations, and the title above the chat.
import { $, hear, on } from "../lib/dom.js";
import { titleOf } from "./turns.js";

const conversation = () => $("#log").dataset.conversation;

on("htmx:configRequest", "[data-deletes]", (_button, { detail }) => {
  detail.parameters.open = conversation();
});
on("click", "#conversations summary", ({ parentNode: details }, event) => {
  event.preventDefault(); // opened here, since a field that is still folded away takes no focus
  details.open = !details.open;
  if (details.open) $("input", details).select();
});
// The rows of last time would be replaced under the user's hands.
on("htmx:beforeRequest", ".conversation-title", () => $("#conversations").replaceChildren());
on("htmx:afterSwap", "#conversations", (menu) => {
  const row = $(`[data-renames="${conversation()}"]`, menu)?.closest("#conversations > *");
  if (!row) return;
  row.setAttribute("aria-current", "true");
  $("#conversation-title").textContent = $(".clip", row).textContent;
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
