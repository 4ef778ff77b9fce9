// Changes elements into new HTML in place, so that focus, text selection, scrolling and typing survive.

// These belong to the browser, not to the server's HTML.
const KEPT = new Set(["style", "open", "d", "transform", "viewBox", "data-selected", "data-state", "data-flowing", "data-peer", "data-large", "data-folded", "data-sent"]);

const TEXT_INPUTS = "textarea, input:not([type=checkbox])";

const keyOf = (node) => (node.nodeType === Node.ELEMENT_NODE && (node.id || node.dataset.item)) || "";
const alike = (one, other) => one.nodeName === other.nodeName && keyOf(one) === keyOf(other);

/**
 * A field that somebody is in, and that is as they last saved it. The server's spelling of that would move the caret.
 * A table of named rows waits even with a colleague's change, which could put another row under the caret.
 */
const isTypedInto = (old, fresh) =>
  old.hasAttribute("data-typed") &&
  old.contains(document.activeElement) &&
  ((old.hasAttribute("data-named") && document.activeElement.matches(TEXT_INPUTS)) ||
    sameJson(old.dataset.base, fresh.dataset.base));
const sameJson = (one, other) => JSON.stringify(JSON.parse(one)) === JSON.stringify(JSON.parse(other));

export function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) return morphText(old, fresh.data);
  if (old.matches("[data-own], [data-unsaved]") || isTypedInto(old, fresh)) return;
  for (const name of old.getAttributeNames()) if (!KEPT.has(name) && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  const { value, checked } = fresh;
  morphChildren(old, fresh);
  if (old.matches("[type=checkbox]")) old.checked = checked;
  else if (old.matches("input:not([type=file]), textarea, select") && old.value !== value) old.value = value;
}

/** Leaves alone everything before `start`. */
export function morphChildren(parent, fresh, start = parent.firstChild) {
  let old = start;
  for (const node of [...fresh.childNodes]) {
    let match = old;
    if (keyOf(node)) while (match && !alike(match, node)) match = match.nextSibling;
    if (match && alike(match, node)) {
      old = removeUpTo(old, match).nextSibling;
      morph(match, node);
    } else {
      parent.insertBefore(node, old);
    }
  }
  removeUpTo(old, null);
}

function removeUpTo(node, end) {
  while (node !== end) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
  return end;
}

function morphText(node, text) {
  const old = node.data;
  if (old === text) return;
  let same = 0;
  while (same < old.length && old[same] === text[same]) same++;
  node.replaceData(same, old.length - same, text.slice(same));
}
