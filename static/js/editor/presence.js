// Who else is in the graph, and what they have selected.
import { $, $$, hear } from "../lib/dom.js";
import { editor, elementOf } from "./board.js";
import { selection } from "./selection.js";

const COLOURS = ["#c2410c", "#0e7490", "#a21caf", "#4d7c0f", "#be123c", "#4338ca"];
const HEARTBEAT = 20_000;
const SILENCE = 90_000; // a hidden tab's timers may fire only once a minute
const MOST_SHOWN = 200;

const peers = new Map();

function paint() {
  const people = new Map([...peers.values()].map((peer) => [peer.user, peer]));
  const colour = (element, { user }) => element.style.setProperty("--peer", COLOURS[user % COLOURS.length]);
  $("#peers").replaceChildren(...[...people.values()].map((peer) => {
    const avatar = Object.assign(document.createElement("span"), { className: "avatar", role: "img", title: peer.name });
    avatar.textContent = [...peer.name][0].toUpperCase();
    colour(avatar, peer);
    return avatar;
  }));
  $$("[data-peer]").forEach((element) => element.removeAttribute("data-peer"));
  for (const peer of peers.values()) {
    for (const element of peer.selection.map(elementOf).filter(Boolean)) {
      element.dataset.peer = peer.name;
      colour(element, peer);
    }
  }
}

export function startPresence(send) {
  let timer;
  const say = () => send({ type: "here", selection: [...selection].slice(0, MOST_SHOWN) });
  const saySoon = () => (timer ??= setTimeout(() => {
    timer = null;
    say();
  }, 80));

  hear("socket:open", say);
  hear("selected", saySoon);
  hear("socket:here", (peer) => {
    if (peer.hello) saySoon();
    if (String(peer.user) !== editor.dataset.user) peers.set(peer.socket, { ...peer, heardAt: Date.now() });
    paint();
  });
  hear("socket:gone", ({ socket }) => peers.delete(socket) && paint());
  hear("socket:closed", () => {
    peers.clear();
    paint();
  });
  hear("board-changed", () => peers.size && paint());
  setInterval(() => {
    say();
    for (const [socket, { heardAt }] of peers) if (Date.now() - heardAt > SILENCE && peers.delete(socket)) paint();
  }, HEARTBEAT);
}
