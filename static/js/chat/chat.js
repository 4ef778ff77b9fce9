// The chat: sends messages until the server has them, and shows the turns of the open conversation.
import { $, $$, announce, hear, on, stored, uuid } from "../lib/dom.js";
import { hasMovedOnSince } from "../lib/focus.js";
import { isSendingEnter } from "../lib/keys.js";
import {
  allArrived,
  attached,
  clearAttached,
  filesInVariables,
  hindrance,
  isArriving,
  putBack,
} from "./attachments.js";
import "./code.js";
import { startRating } from "./rating.js";
import { followAgain, keepInView } from "./scrolling.js";
import { startSteering } from "./steering.js";
import { fits, update } from "./turns.js";
import { areFilledIn, isForm, typedVariables, wereTypedIn } from "./variables.js";

const SECOND_CLICK = 400; // Stop takes Send's place, and must not take a click that was meant for Send

const composer = $("#composer");
const box = composer.elements.message;
const texts = composer.dataset;
const unsent = stored("sessionStorage", `unsent:${location.pathname}`, null);
const draft = stored("sessionStorage", `draft:${location.pathname}`, "");

let send;
let steer;
let ready;
let pending = unsent.get(); // a message that the server has not yet confirmed
let isLocked = false;
let unposted = null; // a message that still waits for `ready`

const conversation = () => $("#log").dataset.conversation;
const running = () => $("#turns > [data-status=running]");
const turnOf = (run) => document.getElementById(`run-${run}`);
const hasStoredTurns = () => $$("#turns > .turn").some((turn) => turn.dataset.run !== pending?.id);
const isTooLong = ({ text, variables }) => [...[text, ...Object.values(variables)].join("")].length > texts.limit;

function setPending(message) {
  pending = message;
  unsent.set(message);
}

function setDraft(text) {
  box.value = text;
  draft.set(text);
}

function say(sentence) {
  Object.assign($("#refusal"), { textContent: sentence, hidden: !sentence });
}

function settle() {
  composer.toggleAttribute("data-busy", Boolean(running()));
  if (!running() && [texts.textRunning, texts.textWaiting].includes($("#refusal").textContent)) say("");
  keepInView();
}

function addTurn(run, question = "") {
  const turn = $("#sending").content.firstElementChild.cloneNode(true);
  turn.id = `run-${run}`;
  turn.dataset.run = run;
  $(".question", turn).textContent = question;
  return $("#turns").appendChild(turn);
}

async function submit(text, retries, onlyFailedPasses = false) {
  if (isLocked) return say(texts.textLocked);
  if (!retries && isArriving()) return submitOnceArrived(text === box.value ? null : text);
  if (!retries && hindrance()) return say(hindrance());
  const files = retries ? [] : attached();
  if (!text.trim() && !isForm() && !retries && !files.length) return;
  if (!retries && !areFilledIn()) return;
  if (running()) return say($("[data-decide]", running()) ? texts.textWaiting : texts.textRunning);
  const message = {
    type: "send",
    id: uuid(),
    conversation: conversation(),
    continues: hasStoredTurns(),
    text,
    variables: { ...typedVariables(), ...filesInVariables() },
    files: files.map(({ id }) => id),
    attached: files, // to put back, if it is refused
    cleared: wereTypedIn(),
    says_kept: Boolean($("#kept")),
    retries,
    only_failed_passes: onlyFailedPasses,
  };
  if (isTooLong(message)) return say(texts.textTooLong);
  setPending(message);
  addTurn(message.id, text);
  if (!retries && text === box.value) setDraft("");
  if (!retries) clearAttached();
  say("");
  followAgain();
  settle();
  unposted = message;
  const awaited = [ready()];
  announce("about-to-send", awaited);
  await Promise.all(awaited);
  if (unposted === message) unposted = null;
  if (pending === message) send(message);
}

/** Sends the suggestion that was chosen, or else what the box holds by then. */
async function submitOnceArrived(suggestion) {
  if (composer.hasAttribute("data-awaiting")) return;
  composer.setAttribute("data-awaiting", "");
  await allArrived();
  composer.removeAttribute("data-awaiting");
  submit(suggestion ?? (isForm() ? "" : box.value));
}

/** Takes the unconfirmed message back into the box. */
function withdraw() {
  turnOf(pending.id)?.remove();
  if (!pending.retries) setDraft([pending.text, box.value].filter(Boolean).join("\n"));
  putBack(pending.attached ?? []);
  setPending(null);
  settle();
}

function stop() {
  const { run } = running().dataset;
  if (pending?.id === run && (pending === unposted || composer.hasAttribute("data-offline"))) withdraw();
  else if (pending?.id === run) setPending({ ...pending, isStopped: true }); // the socket may be dead, unnoticed
  steer({ type: "stop", run }); // even for one that is withdrawn, since it may have arrived
  box.focus();
}

function open() {
  const finished = $$("#turns > .turn:not([data-status=running])").at(-1);
  send({
    type: "open",
    conversation: conversation(),
    last_finished: finished?.dataset.run,
    continues: hasStoredTurns(),
  });
}

function show(message) {
  if (pending?.id === message.run) setPending(null);
  if (message.conversation !== conversation() || !fits(turnOf(message.run), message.updates)) return;
  if (message.replaces) turnOf(message.replaces)?.remove();
  const turn = turnOf(message.run) ?? addTurn(message.run);
  update(turn, message.updates);
  announce("turn-updated", { turn, updates: message.updates });
  settle();
}

function forget(deleted) {
  if (pending?.conversation === deleted) withdraw();
  if (deleted !== conversation()) return;
  $("#turns").replaceChildren();
  $("#log").dataset.conversation = uuid();
  say(texts.textDeleted);
  settle();
  announce("conversation-lost");
  announce("conversation-opened");
}

/** No more will be heard of any answer, and nothing more can be sent. */
function lock() {
  isLocked = true;
  composer.removeAttribute("data-offline");
  const turn = running();
  if (turn) {
    turn.dataset.status = "unknown";
    turn.ariaBusy = false;
    $(":scope > .waiting", turn)?.remove();
  }
  settle();
}

hear("socket:open", async () => {
  composer.removeAttribute("data-offline");
  open();
  await ready();
  if (pending?.isStopped) withdraw();
  else if (pending) send(pending);
});
hear("socket:closed", () => composer.setAttribute("data-offline", ""));
hear("socket:locked", lock);
hear("socket:refused", ({ run, error }) => {
  if (pending?.id === run) withdraw();
  say(error);
});
hear("detached", () => {
  if (!hindrance()) say("");
  box.focus();
});
hear("socket:run", show);
hear("socket:deleted", (message) => forget(message.conversation));

composer.addEventListener("submit", (event) => {
  event.preventDefault();
  submit(isForm() ? "" : box.value);
  $("#stop").disabled = true;
  setTimeout(() => $("#stop").removeAttribute("disabled"), SECOND_CLICK);
});
box.addEventListener("input", () => draft.set(box.value));
box.addEventListener("keydown", (event) => {
  if (!isSendingEnter(event)) return;
  event.preventDefault();
  submit(box.value);
});
on("click", "#stop", stop);
on("click", "[data-suggestion]", (button) => submit(button.textContent));
on("click", "[data-retry]", (button) => {
  if (button.dataset.askFirst && !confirm(button.dataset.askFirst)) return;
  const turn = button.closest(".turn");
  submit($(".question", turn).textContent, turn.dataset.run, button.dataset.retry === "failed");
});
on("htmx:afterSwap", "#conversation", (panel, event) => {
  if (event.target !== panel) return;
  say("");
  followAgain();
  open();
  settle();
  if (!hasMovedOnSince(event.detail.xhr)) box.focus();
  announce("conversation-opened");
});

/** `whenSaved` resolves once whatever a message depends on has been saved. */
export function startChat(sendOverSocket, whenSaved = async () => {}) {
  send = sendOverSocket;
  ready = whenSaved;
  steer = startSteering(send);
  startRating(steer);
  setDraft(box.value || draft.get());
  settle();
}
