// Applies the server's updates to a turn. All rendering is the server's; tokens alone are added as text.
import { $, $$, on, parse } from "../lib/dom.js";
import { morph, morphChildren } from "../lib/morph.js";

const TITLE_CHARS = 80;
const BLOCKS = "p, ul, ol, li, blockquote, pre, pre > code, h1, h2, h3, h4, h5, h6, table, thead, tbody, tr, th, td";

const itemOf = (turn, id) => $$(".items > *", turn).find((item) => item.dataset.item === id);
const isBlank = (node) => node.nodeType === Node.TEXT_NODE && /^\n*$/.test(node.data);

function appendText(prose, text) {
  if (!text) return;
  let block = prose;
  for (;;) {
    let last = block.lastChild;
    while (last && isBlank(last)) last = last.previousSibling;
    if (!last?.matches?.(BLOCKS)) break;
    block = last;
  }
  if (block === prose) block = prose.appendChild(document.createElement("p"));
  if (block.lastChild?.nodeType === Node.TEXT_NODE) block.lastChild.appendData(text);
  else block.append(text);
}

const followed = new WeakSet(); // turns that the socket has sent whole

/** Changes fit only a turn that they follow on from. One that came with a page, or a panel, waits to be sent whole. */
export const fits = (turn, updates) => updates[0]?.type === "turn" || followed.has(turn);

const UPDATES = {
  turn(turn, { html }) {
    followed.add(turn);
    morph(turn, parse(html).firstElementChild);
    htmx.process(turn);
  },
  item(turn, { item, before, html }) {
    const [old, fresh] = [itemOf(turn, item), parse(html).firstElementChild];
    if (old) morph(old, fresh);
    else $(".items", turn).insertBefore(fresh, itemOf(turn, before) ?? null);
  },
  token(turn, { item, text }) {
    appendText($(".prose", itemOf(turn, item)), text);
  },
  blocks(turn, { item, keep, html, rest }) {
    const prose = $(".prose", itemOf(turn, item));
    morphChildren(prose, parse(html), prose.children[keep] ?? null);
    appendText(prose, rest);
  },
  waiting(turn, { html }) {
    morphChildren($(".waiting", turn), parse(html));
  },
};

/** For a conversation that begins with this turn. */
export function titleOf(turn) {
  const file = $(".attached :is(b, img)", turn);
  return ($(".question", turn).textContent.trim() || file?.textContent || file?.alt || "").slice(0, TITLE_CHARS);
}

const chosen = new WeakSet(); // sections that the reader has opened or folded
on("click", ".part > summary", (summary) => chosen.add(summary.parentNode));

/** A section is open while it streams, and folds when it ends. */
export function update(turn, updates) {
  const streaming = $$("details[data-along]", turn);
  for (const each of updates) UPDATES[each.type]?.(turn, each);
  for (const section of streaming) if (!section.hasAttribute("data-along") && !chosen.has(section)) section.open = false;
}
