// The page of a takeover: Enter sends, and the latest message stays in view.
import { $, on } from "./lib/dom.js";
import { isSendingEnter } from "./lib/keys.js";

const NEAR_THE_END = 80;
let isFollowing = true;

function follow() {
  if (isFollowing) $("#said").scrollTop = $("#said").scrollHeight;
}

function noteScroll({ target: said }) {
  if (said.id === "said") isFollowing = said.scrollHeight - said.scrollTop - said.clientHeight < NEAR_THE_END;
}

document.addEventListener("scroll", noteScroll, true);
document.addEventListener("htmx:oobAfterSwap", follow);
on("htmx:afterSwap", "#takeover", (form, event) => {
  isFollowing ||= event.target === form;
  follow();
});
on("keydown", "#takeover textarea", (box, event) => {
  if (!isSendingEnter(event) || !$("#send")) return;
  event.preventDefault();
  if (box.value.trim()) box.form.requestSubmit($("#send"));
});
follow();
