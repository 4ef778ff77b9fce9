// The chat-only page. With no account, the browser remembers the conversations: a frame in another site gets no cookies.
import { $, $$, hear, on, parse, stored, uuid } from "../lib/dom.js";
import { morphChildren } from "../lib/morph.js";
import { connect } from "../lib/socket.js";
import { startChat } from "./chat.js";
import { titleOf } from "./turns.js";
import { replaceFields } from "./variables.js";

const CONVERSATIONS_KEPT = 30;

const { socket, visitor } = $("#chat").dataset;
const current = stored("localStorage", `conversation:${visitor}:${location.pathname}`, null);
const known = stored("localStorage", `conversations:${visitor}:${location.pathname}`, []);
const wanted = visitor && new URLSearchParams(location.search).get("conversation");
const isListed = $$("[data-opens]").some(({ dataset }) => dataset.opens === wanted);
const conversation = isListed ? wanted : (current.get() ?? uuid());

function switchTo(id) {
  current.set(id);
  location.reload();
}

function listEarlier() {
  const others = known.get().filter(({ id }) => id !== conversation);
  $("#show-earlier").hidden = !others.length;
  for (const { id, title } of others) {
    const button = document.createElement("button");
    button.append(Object.assign(document.createElement("span"), { className: "clip", textContent: title }));
    button.dataset.opens = id;
    $("#earlier").append(button);
  }
}

let isKnown = false;
function remember() {
  if (isKnown) return;
  isKnown = true;
  const title = titleOf($("#turns > .turn"));
  const others = known.get().filter(({ id }) => id !== conversation);
  known.set([{ id: conversation, title }, ...others].slice(0, CONVERSATIONS_KEPT));
}

/** A socket that is refused looks like one that cannot get through, so the page's own address is asked which it is. */
async function findOutWhy({ isFinal }) {
  const response = await fetch(location.href, { method: "HEAD", redirect: "manual" }).catch(() => null);
  const isSignedOut = response?.type === "opaqueredirect";
  const isClosed = !isSignedOut && (isFinal || response?.status === 404);
  if (!isSignedOut && !isClosed) return;
  $("#signed-out").hidden = !isSignedOut;
  $("#closed").hidden = !isClosed;
  $("#composer").hidden = true;
}

async function fetchAgain(selector) {
  const response = await fetch(location.href).catch(() => null);
  return response?.ok && $(selector, parse(await response.text()));
}

/** The graph may have been published again, with other fields. */
async function refreshFields() {
  const fields = await fetchAgain("#variables");
  if (fields) replaceFields(fields.innerHTML);
}

async function refreshEarlier() {
  const list = await fetchAgain("#earlier");
  if (list) morphChildren($("#earlier"), list);
  $(`[data-opens="${conversation}"]`)?.parentNode.setAttribute("aria-current", "true");
}

current.set(conversation);
$("#log").dataset.conversation = conversation;
for (const field of $$("#facts-conversation")) field.value = conversation;
if (wanted) history.replaceState(null, "", location.pathname);
if (visitor) on("click", "#show-earlier", refreshEarlier);
else listEarlier();
on("click", "[data-opens]", (button) => switchTo(button.dataset.opens));
// A fact that was deleted from the old list would still stand in the one that is on its way.
on("htmx:beforeRequest", '[popovertarget="facts"]', () => $("#facts").replaceChildren());
on("click", "#start-over", () => switchTo(uuid()));
if (!visitor) hear("turn-updated", remember);
hear("socket:refused", refreshFields);
hear("socket:closed", () => findOutWhy({ isFinal: false }));
hear("socket:locked", () => findOutWhy({ isFinal: true }));
hear("socket:open", () => {
  $("#signed-out").hidden = $("#closed").hidden = true;
  $("#composer").hidden = false;
});
document.addEventListener("DOMContentLoaded", () => startChat(connect(socket))); // a turn needs htmx
