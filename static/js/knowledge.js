// Fills a knowledge base: sends the chosen files one at a time, and keeps the list current while they are read.
import { $, $$, announce, hear, on, parse } from "./lib/dom.js";
import { acceptDrops } from "./lib/drops.js";
import { morph } from "./lib/morph.js";
import { upload } from "./lib/upload.js";

const POLL_PAUSE = 700;
const list = $("#documents");
const offer = $("#offer"); // in the editor
const waiting = [];
let sentBytes = 0;
let totalBytes = 0;
let listIsStale = false;
let sending = null;

function refuse(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: text });
  $("#refusals").append(notice);
}

function showProgress(bytes) {
  Object.assign($("#upload-progress"), { hidden: !waiting.length, max: totalBytes || 1, value: bytes });
}

/** Resolves with the server's refusals. */
async function send(file, url) {
  const reply = await upload(url, "files", file, (loaded) => showProgress(sentBytes + loaded)).done;
  return reply?.refusals ?? [`${file.name}: ${reply?.refusal ?? document.body.dataset.textFailed}`];
}

async function sendAll({ url, limit, textTooLarge }) {
  while (waiting.length) {
    const [file] = waiting;
    showProgress(sentBytes);
    const refusals = file.size > limit ? [`${file.name}: ${textTooLarge}`] : await send(file, url);
    refusals.forEach(refuse);
    sentBytes += file.size;
    waiting.shift();
    listIsStale = true;
    announce("knowledge-changed");
  }
  sentBytes = totalBytes = 0;
  showProgress(0);
}

async function refreshList() {
  listIsStale = false;
  const response = await fetch(offer?.dataset.list ?? location.pathname + location.search).catch(() => null);
  const page = response?.ok && (await response.text().catch(() => ""));
  const fresh = page && $("#documents", parse(page));
  if (fresh) {
    morph(list, fresh);
    announce("list-refreshed");
  } else if (!response?.redirected && response?.status !== 404) listIsStale = true;
  else if (!offer) location.reload();
}

async function poll() {
  if (listIsStale || list.hasAttribute("data-busy")) await refreshList();
  setTimeout(poll, POLL_PAUSE);
}

function take(files) {
  const wasIdle = !waiting.length;
  if (wasIdle) $("#refusals").replaceChildren();
  for (const file of files) {
    waiting.push(file);
    totalBytes += file.size;
  }
  if (wasIdle) sending = sendAll($("#upload").dataset);
}

/** While the offer asks for a first file, one that is dropped on the chat is meant for it. */
function covers(element) {
  if (!offer) return true;
  const isAsking = !offer.hidden && !$("[data-state=ready]", offer);
  return (isAsking ? $("#chat") : offer).contains(element);
}

on("change", "#upload", (input) => {
  take(input.files);
  input.value = "";
});
if ($("#upload")) acceptDrops({ covers, take, marked: $(".dropzone"), goesFirst: true });
hear("about-to-send", (awaited) => awaited.push(sending)); // a question may be about the file that is on its way
on("change", "#choose-all", ({ checked }) => {
  for (const box of $$("#documents [type=checkbox]")) box.checked = checked;
});
on("click", "#offer [data-dismiss]", () => offer.setAttribute("hidden", ""));
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
poll();
