import { startChat } from "../chat/chat.js";
import "../chat/menu.js";
import { connect } from "../lib/socket.js";
import { goTo } from "./actions.js";
import { canvas, editor, elementOf } from "./board.js";
import "./connect.js";
import "./conflicts.js";
import { saveTyping } from "./fields.js";
import "./frames.js";
import "./keys.js";
import "./live.js";
import "./minimap.js";
import "./name.js";
import "./names.js";
import "./offers.js";
import { resume, saved } from "./outbox.js";
import "./palette.js";
import "./panels.js";
import "./pointer.js";
import { startPresence } from "./presence.js";
import "./relations.js";
import "./sources.js";
import { fit, zoomToRead } from "./viewport.js";

fit();
resume();
const linked = new URLSearchParams(location.hash.slice(1)).get("node");
if (linked) addEventListener("load", showLinked); // the inspector needs htmx
document.addEventListener("DOMContentLoaded", start); // htmx and the page's other modules come after this one

function start() {
  canvas.dataset.ready = "";
  const send = connect(editor.dataset.socket);
  startPresence(send);
  startChat(send, () => {
    saveTyping();
    return saved();
  });
}

function showLinked() {
  if (!elementOf(linked)) return;
  zoomToRead();
  goTo(linked);
}
