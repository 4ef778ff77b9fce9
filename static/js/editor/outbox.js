// Edits leave one at a time, in order, and are kept until the server has answered. It applies each token once.
import { $, announce, csrf, hear, parse, stored, toast, uuid } from "../lib/dom.js";
import { morphChildren } from "../lib/morph.js";
import { apply, editor, readonly } from "./board.js";

const RETRY_PAUSE = 1500;
const KEEPALIVE_CHARS = 16000; // browsers refuse to keep more than 64 KB alive

const kept = stored("sessionStorage", `edits:${editor.dataset.user}:${editor.dataset.graph}`, []);
const queue = kept.get();
const answers = new Map();
let revision = Number(editor.dataset.revision);
let announced = revision;
let recheck = false;
let working = null;
let locked = false;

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

function work() {
  working ??= (async () => {
    while (!locked && (queue.length || recheck || announced > revision)) {
      try {
        await exchange(queue[0]);
      } catch (error) {
        console.warn(error);
        show("offline");
        await new Promise((resume) => setTimeout(resume, RETRY_PAUSE));
      }
    }
  })().finally(() => {
    working = null;
    show("saved");
  });
}

async function exchange(operation) {
  if (operation && $("#save-state").dataset.state !== "offline") show("saving");
  const asked = recheck;
  const url = `${editor.dataset.url}${operation ? "edit" : "changes"}/?since=${revision}${asked ? "&recheck" : ""}`;
  const headers = { "Content-Type": "application/json", "X-CSRFToken": csrf() };
  const body = operation && JSON.stringify(operation);
  const response = await fetch(url, { method: body ? "POST" : "GET", headers, body, keepalive: body?.length < KEEPALIVE_CHARS });
  if ([401, 403, 404].includes(response.status)) return lock();
  if (response.status > 500 || response.status === 429) throw new Error(`HTTP ${response.status}`); // a proxy, while the server restarts
  const isJson = response.headers.get("Content-Type") === "application/json";
  if (!isJson && !operation) throw new Error(`HTTP ${response.status}`);
  const answer = isJson ? await response.json() : { error: document.body.dataset.textFailed };
  if (operation) queue.shift();
  kept.set(queue);
  if (asked) recheck = false;
  if (answer.revision) take(answer);
  if ("theirs" in answer) announce("conflict", { operation, theirs: answer.theirs });
  else if (answer.error) toast(answer.error);
  answers.get(operation?.token)?.(answer);
  answers.delete(operation?.token);
}

function take(update) {
  revision = editor.dataset.revision = update.revision;
  morphChildren($("#problems"), parse(update.problems));
  apply(update);
  morphChildren($("#variables"), parse(update.variables));
  if (document.activeElement !== $("#graph-name")) $("#graph-name").value = update.name;
  document.title = `${update.name} · Provod`;
}

function show(state) {
  $("#save-state").dataset.state = locked ? "locked" : state;
}

function lock() {
  locked = true;
  show();
}

function catchUp() {
  recheck = true;
  work();
}

hear("socket:edited", (notice) => {
  announced = Math.max(announced, notice.revision);
  if (announced > revision) work();
});
hear("socket:closed", catchUp); // finds out whether the server is away, or access is gone
hear("socket:locked", lock);
document.addEventListener("visibilitychange", () => document.hidden || catchUp());
addEventListener("beforeunload", (event) => {
  announce("leaving");
  // One edit goes out even as the page closes. More than that, or none while offline, would stay behind.
  if (!locked && queue.length > ($("#save-state").dataset.state === "offline" ? 0 : 1)) event.preventDefault();
});
if (queue.length) work();
