import { startChat } from "../chat/chat.js";
import "../chat/menu.js";
import { connect } from "../lib/socket.js";
import { canvas, editor } from "./board.js";
import "./connect.js";
import "./conflicts.js";
import { saveTyping } from "./fields.js";
import "./keys.js";
import "./live.js";
import "./minimap.js";
import "./name.js";
import "./names.js";
import { saved } from "./outbox.js";
import "./palette.js";
import "./panels.js";
import "./pointer.js";
import { startPresence } from "./presence.js";
import "./sources.js";
import { fit } from "./viewport.js";

fit();
canvas.dataset.ready = "";
const send = connect(editor.dataset.socket);
startPresence(send);
startChat(send, () => {
  saveTyping();
  return saved();
});
