// The chat-only page. The browser remembers its conversation, since a frame in another site gets no cookies.
import { $, hear, on, stored, uuid } from "../lib/dom.js";
import { connect } from "../lib/socket.js";
import { startApprovals } from "./approvals.js";
import { startChat } from "./chat.js";

const { socket, visitor } = $("#chat").dataset;
const remembered = stored("localStorage", `conversation:${visitor}:${location.pathname}`, null);
const conversation = remembered.get() ?? uuid();
remembered.set(conversation);
$("#log").dataset.conversation = conversation;

on("click", "#start-over", () => {
  remembered.set(uuid());
  location.reload();
});
hear("socket:locked", () => {
  $("#closed").hidden = false;
  $("#composer").hidden = true;
});
const send = connect(socket);
startChat(send);
startApprovals(send);
