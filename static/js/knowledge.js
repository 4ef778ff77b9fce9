// A knowledge base's page: sends the chosen files one at a time, and keeps the list current while they are read.
import { $, csrf, on, parse } from "./lib/dom.js";
import { morph } from "./lib/morph.js";

const POLL_PAUSE = 700;
const list = $("#documents");
const waiting = [];
let sentBytes = 0;
let totalBytes = 0;
let listIsStale = false;

function refuse(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: text });
  $("#refusals").append(notice);
}

function showProgress(bytes) {
  Object.assign($("#upload-progress"), { hidden: !waiting.length, max: totalBytes || 1, value: bytes });
}

/** Resolves with the server's refusals. Only XMLHttpRequest tells how far an upload has got. */
function send(file, url) {
  const request = new XMLHttpRequest();
  const body = new FormData();
  body.append("files", file);
  request.open("POST", url);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("X-CSRFToken", csrf());
  request.upload.onprogress = ({ loaded }) => showProgress(sentBytes + loaded);
  request.send(body);
  return new Promise((resolve) => {
    const failed = [`${file.name}: ${document.body.dataset.textFailed}`];
    request.onloadend = () => resolve(request.response?.refusals ?? failed);
  });
}

async function sendAll({ url, megabytes, textTooLarge }) {
  while (waiting.length) {
    const [file] = waiting;
    showProgress(sentBytes);
    const refusals = file.size > megabytes * 1e6 ? [`${file.name}: ${textTooLarge}`] : await send(file, url);
    refusals.forEach(refuse);
    sentBytes += file.size;
    waiting.shift();
    listIsStale = true;
  }
  sentBytes = totalBytes = 0;
  showProgress(0);
}

async function refreshList() {
  listIsStale = false;
  const response = await fetch(location.pathname).catch(() => null);
  const page = response?.ok && (await response.text().catch(() => ""));
  const fresh = page && $("#documents", parse(page));
  if (fresh) morph(list, fresh);
  else if (response?.redirected || response?.status === 404) location.reload();
  else listIsStale = true;
}

async function poll() {
  if (listIsStale || list.hasAttribute("data-busy")) await refreshList();
  setTimeout(poll, POLL_PAUSE);
}

on("change", "#upload", (input) => {
  const wasIdle = !waiting.length;
  if (wasIdle) $("#refusals").replaceChildren();
  for (const file of input.files) {
    waiting.push(file);
    totalBytes += file.size;
  }
  input.value = "";
  if (wasIdle) sendAll(input.dataset);
});
addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
poll();
