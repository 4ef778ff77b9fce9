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
// Only what was sent leaves the box, since typing may have gone on meanwhile. A new stamp shows that the server answered.
on("htmx:afterRequest", "#takeover", (form, event) => {
  if (event.target !== form) return;
  const { text: box, stamp } = form.elements;
  const sent = event.detail.requestConfig.parameters;
  const wasSent = stamp.value !== sent.stamp && !("isUnsent" in stamp.dataset);
  if (wasSent && box.value.startsWith(sent.text)) box.setRangeText("", 0, sent.text.length);
  box.focus();
  isFollowing = true;
  follow();
});
on("htmx:responseError", "#takeover", (_form, event) => {
  if (event.detail.xhr.status !== 404) return;
  $("#standing").replaceChildren($("#gone").content.cloneNode(true));
  $("#acts").replaceChildren();
});
on("keydown", "#takeover textarea", (box, event) => {
  if (!isSendingEnter(event) || !$("#send")) return;
  event.preventDefault();
  if (box.value.trim()) box.form.requestSubmit($("#send"));
});
follow();
