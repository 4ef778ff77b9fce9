// Keeps the newest text in view, until the reader scrolls up or selects something.
import { $ } from "../lib/dom.js";

const NEAR_BOTTOM = 40;
let following = true;
let isDue = false;
let lastTop = 0;

export function followAgain() {
  following = true;
}

export function keepInView() {
  if (!following || isDue) return;
  isDue = true;
  requestAnimationFrame(() => {
    isDue = false;
    const log = $("#log");
    const selecting = !getSelection().isCollapsed && log.contains(getSelection().anchorNode);
    if (following && !selecting) log.scrollTop = log.scrollHeight;
  });
}

function scrolled({ target }) {
  if (target.id !== "log") return;
  const atBottom = target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_BOTTOM;
  following = atBottom || (following && target.scrollTop >= lastTop);
  lastTop = target.scrollTop;
}

document.addEventListener("scroll", scrolled, true);
