// The page of a takeover: Enter sends, and the latest message stays in view.
import { $, on } from "./lib/dom.js";
import { isSendingEnter } from "./lib/keys.js";

const NEAR_THE_END = 80;
const said = $("#said");
let isFollowing = true;

function follow() {
  if (isFollowing) said.scrollTop = said.scrollHeight;
}

said.addEventListener("scroll", () => {
  isFollowing = said.scrollHeight - said.scrollTop - said.clientHeight < NEAR_THE_END;
});
document.addEventListener("htmx:oobAfterSwap", follow);
on("keydown", "#takeover textarea", (box, event) => {
  if (!isSendingEnter(event) || !$("#send")) return;
  event.preventDefault();
  if (box.value.trim()) box.form.requestSubmit($("#send"));
});
follow();
