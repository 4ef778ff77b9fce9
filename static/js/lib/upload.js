import { csrf } from "./dom.js";

/** The server's JSON, or null. A sentence from before any view, as about a full disk, comes as `refusal`. */
function replyOf(request) {
  const type = request.getResponseHeader("Content-Type") ?? "";
  if (type.startsWith("application/json")) return JSON.parse(request.responseText);
  return type.startsWith("text/plain") ? { refusal: request.responseText } : null;
}

/** `done` resolves with the server's reply. Only XMLHttpRequest tells how far an upload has got. */
export function upload(url, field, file, onProgress) {
  const request = new XMLHttpRequest();
  const body = new FormData();
  body.append(field, file);
  request.open("POST", url);
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("X-CSRFToken", csrf());
  request.upload.onprogress = ({ loaded }) => onProgress(loaded);
  request.send(body);
  const done = new Promise((resolve) => request.addEventListener("loadend", () => resolve(replyOf(request))));
  return { done, cancel: () => request.abort() };
}
