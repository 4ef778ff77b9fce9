// Edits leave one at a time, in order, and are kept until the server has answered. It applies each token once.
import { replaceFields } from "../chat/variables.js";
import { $, announce, csrf, hear, parse, stored, toast, uuid } from "../lib/dom.js";
import { morphChildren } from "../lib/morph.js";
import { apply, cards, editor, makeReadonly, readonly } from "./board.js";
import { sharedList } from "./kept.js";
import { identitiesThrough } from "./rows.js";

const RETRY_PAUSE = 1500;
const UNAVAILABLE = 503;
const KEEPALIVE_CHARS = 16000; // browsers refuse to keep more than 64 KB alive

const kept = stored("sessionStorage", `edits:${editor.dataset.user}:${editor.dataset.graph}`, []);
const leftBehind = sharedList("unsent"); // typing that had no answer when its tab closed
const indicator = $("#save-state");
const answers = new Map();
let queue = kept.get();
let revision = Number(editor.dataset.revision);
let announced = revision;
let recheck = false;
let working = null;
let locked = null; // the state to show, once nothing more can be sent

/** Resolves with the server's answer, which has `error` if it refused. */
export function edit(operation) {
  if (readonly) return Promise.resolve({ error: "readonly" });
  const token = uuid();
  queue.push({ ...operation, token });
  kept.set(queue);
  work();
  return new Promise((resolve) => answers.set(token, resolve));
}

export const saved = async () => queue.length && working;
export const isQueued = (test) => queue.some(test);

const holdsTyping = ({ op, settings }) => op === "set" || op === "rename" || Boolean(settings?.text);
const isHeldUp = () => ["offline", "unable"].includes(indicator.dataset.state);

async function workOff() {
  while (!locked && (queue.length || recheck || announced > revision)) {
    try {
      await exchange(queue[0]);
    } catch (error) {
      console.warn(error);
      show(error.cause === UNAVAILABLE ? "unable" : "offline");
      await new Promise((resume) => setTimeout(resume, RETRY_PAUSE));
    }
  }
}

function work() {
  working ??= workOff().finally(() => {
    working = null;
    show("saved");
    if (!locked && queue.length) work(); // added by whoever awaited the last answer
  });
}

function request(operation, query = "") {
  const url = `${editor.dataset.url}${operation ? "edit" : "changes"}/?since=${revision}${query}`;
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrf() };
  const body = operation && JSON.stringify(operation);
  return fetch(url, { method: body ? "POST" : "GET", headers, body, keepalive: body?.length < KEEPALIVE_CHARS });
}

async function exchange(operation) {
  if (operation && !isHeldUp()) show("saving");
  const asked = recheck;
  const response = await request(operation, asked ? "&recheck" : "");
  if ([401, 403, 404].includes(response.status)) return lock();
  const isJson = response.headers.get("Content-Type") === "application/json";
  const mayPass = response.status > 500 || response.status === 429; // as from a proxy, while the server restarts
  if (mayPass || (!isJson && !operation)) throw new Error(`HTTP ${response.status}`, { cause: response.status });
  const answer = isJson ? await response.json() : { error: document.body.dataset.textFailed };
  if (asked) recheck = false;
  const settled = operation ? settledBy(operation, answer) : [];
  queue = queue.filter((each) => !settled.includes(each));
  if (answer.revision) take(answer);
  if (answer.error) refused(asOne(settled), answer);
  kept.set(queue);
  for (const { token } of settled) {
    answers.get(token)?.(answer);
    answers.delete(token);
  }
}

/** Refused typing takes all later typing in its field with it, since that was built on it. */
function settledBy(operation, answer) {
  if (!answer.error || operation.op !== "set") return [operation];
  announce("typing-wanted", { isLeaving: true });
  return queue.filter((other) => isSameField(other, operation));
}

const isSameField = (one, other) => one.op === other.op && one.node === other.node && one.field === other.field;
const asOne = (operations) => ({
  ...operations.at(-1),
  base: operations[0].base,
  identities: identitiesThrough(operations),
});

function refused(operation, answer) {
  if ("theirs" in answer) return announce("conflict", { operation, theirs: answer.theirs });
  if (operation.op !== "set" || typeof operation.value === "boolean") return toast(answer.error);
  announce("unplaced", { operation, isDeleted: !cards.has(operation.node) });
}

function take(update) {
  revision = editor.dataset.revision = update.revision;
  morphChildren($("#problems"), parse(update.problems));
  apply(update);
  replaceFields(update.variables);
  announce("named", update.name);
}

function show(state) {
  indicator.dataset.state = locked ?? state;
}

async function lock() {
  if (locked) return;
  locked = "locked";
  announce("typing-wanted", { isLeaving: true });
  makeReadonly();
  const response = await request().catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.status === 401) locked = "signed-out";
  else if (answer?.deleted) locked = "deleted";
  if (locked !== "signed-out") giveBackTyping(); // after signing in, it is sent
  show();
  announce("socket:locked");
}

/** What waits can no longer be stored. Its author is shown the last text of each field. */
function giveBackTyping() {
  const typed = queue.filter((each) => holdsTyping(each) && typeof each.value !== "boolean");
  queue = [];
  kept.set(queue);
  for (const operation of typed) {
    if (operation === typed.findLast((other) => isSameField(other, operation))) announce("unplaced", { operation });
  }
}

/** Takes over what this tab had before a reload, and what closed tabs have left. */
export function resume() {
  for (const operation of leftBehind.get()) {
    if (!isQueued(({ token }) => token === operation.token)) queue.push(operation);
    leftBehind.remove(operation);
  }
  kept.set(queue);
  if (readonly) giveBackTyping();
  if (queue.length) work();
}

export function catchUp() {
  recheck = true;
  work();
}

hear("socket:edited", (notice) => {
  announced = Math.max(announced, notice.revision);
  if (announced > revision) work();
});
hear("socket:closed", catchUp); // finds out whether the server is away, or access is gone
hear("socket:locked", lock);
hear("knowledge-changed", catchUp);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
addEventListener("beforeunload", (event) => {
  announce("typing-wanted", { isLeaving: true });
  announce("leaving");
  // One edit goes out even as the page closes. More than that, or none while offline, would stay behind.
  if (!locked && queue.length > (isHeldUp() ? 0 : 1)) event.preventDefault();
});
addEventListener("pagehide", () => {
  announce("typing-wanted", { isLeaving: true });
  announce("leaving");
  queue.filter(holdsTyping).forEach(leftBehind.put);
});
