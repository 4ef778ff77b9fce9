// Files that are dragged onto the page.
import { $$ } from "./dom.js";

const takers = [];

/** Files dropped on an element for which `covers` is true go to `take`. Meanwhile `marked` shows where they will go. */
export function acceptDrops({ covers, take, marked, goesFirst = false }) {
  takers.splice(goesFirst ? 0 : takers.length, 0, { covers, take, marked });
}

function unmark() {
  for (const element of $$("[data-dropping]")) element.removeAttribute("data-dropping");
}

/** A browser would open a file that nobody takes, in place of the page. */
function intercept(event) {
  unmark();
  const isForAField = event.target.matches?.("[type=file]:not(.dropzone *)");
  if (!event.dataTransfer.types.includes("Files") || isForAField) return null;
  event.preventDefault();
  return takers.find(({ covers }) => covers(event.target));
}

addEventListener("dragover", (event) => {
  const taker = intercept(event);
  if (taker) taker.marked.setAttribute("data-dropping", "");
  else if (event.defaultPrevented) event.dataTransfer.dropEffect = "none";
});
addEventListener("dragleave", unmark);
addEventListener("drop", (event) => intercept(event)?.take([...event.dataTransfer.files]));
