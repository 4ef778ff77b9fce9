// Files that are dragged onto the page.
import { $$ } from "./dom.js";

const targets = [];

const carriesFiles = (event) => event.dataTransfer.types.includes("Files");

/** Files dropped within `area` go to `take`, while `isOpen()`. A `first` one goes before the area's others. */
export function acceptDrops(area, take, { isOpen = () => true, first = false } = {}) {
  targets[first ? "unshift" : "push"]({ area, take, isOpen });
}

function unmark() {
  for (const area of $$("[data-dropping]")) area.removeAttribute("data-dropping");
}

/** A browser would open a file that misses its target in place of the page. */
function intercept(event) {
  const isForAField = event.target.matches?.("[type=file]:not(.dropzone *)");
  if (!carriesFiles(event) || isForAField) return null;
  event.preventDefault();
  return targets.find(({ area, isOpen }) => area.contains(event.target) && isOpen());
}

addEventListener("dragover", (event) => {
  const target = intercept(event);
  if (target) target.area.setAttribute("data-dropping", "");
  else if (event.defaultPrevented) event.dataTransfer.dropEffect = "none";
});
addEventListener("dragleave", unmark);
addEventListener("drop", (event) => {
  unmark();
  intercept(event)?.take([...event.dataTransfer.files]);
});
