import { csrf } from "./dom.js";

/** `done` resolves with the server's JSON, or null. Only XMLHttpRequest tells how far an upload has got. */
export function upload(url, field, file, onProgress) {
  const request = new XMLHttpRequest();
  const body = new FormData();
  body.append(field, file);
  request.open("POST", url);
  request.responseType = "json";
  request.setRequestHeader("Accept", "application/json");
  request.setRequestHeader("X-CSRFToken", csrf());
  request.upload.onprogress = ({ loaded }) => onProgress(loaded);
  request.send(body);
  const done = new Promise((resolve) => request.addEventListener("loadend", () => resolve(request.response)));
  return { done, cancel: () => request.abort() };
}
