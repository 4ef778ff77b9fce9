// Drawing a wire from either end, and moving the end of one, by pointer or by keyboard.
import { $, $$, hear, on } from "../lib/dom.js";
import { drag } from "../lib/drag.js";
import { CARD, freePlace, nodeOptions } from "./add.js";
import { canvas, cards, editor, endsOf, lineOf, nodeOf, portAt, readonly, wires } from "./board.js";
import { curve } from "./curves.js";
import { edit } from "./outbox.js";
import { pick } from "./picker.js";
import { onlySelected, select } from "./selection.js";
import { toBoard, view } from "./viewport.js";

const SNAP = 24; // screen pixels
const INFERENCE = JSON.parse(editor.dataset.inference);

const ordered = (anchor, own, other) => (anchor.dataset.side === "output" ? [own, other] : [other, own]);
const typeWith = (anchor, kind) => INFERENCE[ordered(anchor, anchor.dataset.carries, kind).join(" ")];
const labelOf = (type) => $(`[data-label-of="${type}"]`).textContent;
const pointOf = (port) => portAt(port.dataset.port, port.dataset.side);
const isBare = (element) => canvas.contains(element) && !element.closest("[data-node], .floating");
const isRare = (port) => port.parentNode.matches(".rare");

/** The ports that the anchor can be wired to, each with the type that the wire would get. */
function partners(anchor, replaces) {
  const found = new Map();
  for (const port of $$(`[data-port]:not([data-side=${anchor.dataset.side}])`, canvas)) {
    const key = ordered(anchor, anchor.dataset.port, port.dataset.port).join("->");
    const type = typeWith(anchor, port.dataset.carries);
    const elsewhere = nodeOf(port.dataset.port) !== nodeOf(anchor.dataset.port);
    if (type && elsewhere && (!wires.has(key) || key === replaces)) found.set(port, type);
  }
  return found;
}

async function join(anchor, port, replaces) {
  const [from, to] = ordered(anchor, anchor.dataset.port, port.dataset.port);
  if (`${from}->${to}` === replaces) return;
  const { created } = await edit({ op: "connect", from, to, replaces });
  if (created && replaces) select(created);
}

function newNodes(anchor, point) {
  const { port, side } = anchor.dataset;
  const corner = { x: side === "output" ? point.x : point.x - CARD.width, y: point.y - 56 };
  return nodeOptions(freePlace(corner), { to: port, side }, (kind) => typeWith(anchor, kind));
}

function dragWire(down, anchor, replaces) {
  const [draft, label] = [$("#draft-wire g"), $("#draft-label")];
  let fitting, target;

  function aim(event) {
    const pointer = toBoard(event);
    const distance = (port) => Math.hypot(pointOf(port).x - pointer.x, pointOf(port).y - pointer.y) * view.zoom;
    const under = document.elementFromPoint(event.clientX, event.clientY);
    if (under?.matches("[data-port]") && under !== anchor) return under; // if it does not fit, the server says why
    const ports = [...fitting.keys()].filter((port) => port.isConnected);
    const near = ports.filter((port) => distance(port) < SNAP).sort((a, b) => distance(a) - distance(b))[0];
    const card = under?.closest("[data-node]");
    if (near || !card || card.contains(anchor)) return near;
    // On a card's body: the port whose row it is, else the way back into a loop from its own body,
    // else the first that fits, else one that will be refused.
    const usual = $$(`:not(.rare) > [data-port]:not([data-side=${anchor.dataset.side}])`, card);
    const fits = usual.filter((port) => fitting.has(port));
    const loops = anchor.closest("[data-node]").dataset.loops?.split(" ") ?? [];
    const wayBack = fits.find((port) => loops.some((loop) => port.dataset.port === `${loop}.next`));
    return fits.find((port) => port.parentNode.contains(under)) ?? wayBack ?? fits[0] ?? usual[0];
  }

  function stop() {
    canvas.removeAttribute("data-connecting");
    fitting.forEach((type, port) => port.removeAttribute("data-fits"));
    draft.firstChild.removeAttribute("d");
    label.hidden = true;
  }

  drag(down, {
    click: () => replaces || select([nodeOf(anchor.dataset.port)]),
    start() {
      fitting = partners(anchor, replaces);
      canvas.setAttribute("data-connecting", "");
      fitting.forEach((type, port) => port.setAttribute("data-fits", ""));
    },
    move(event) {
      target = aim(event);
      const [type, loose] = [fitting.get(target), fitting.has(target) ? pointOf(target) : toBoard(event)];
      draft.firstChild.setAttribute("d", curve(...ordered(anchor, pointOf(anchor), loose)).d);
      if (type) draft.dataset.carries = type;
      else delete draft.dataset.carries;
      Object.assign(label, { hidden: !type, textContent: type ? labelOf(type) : "" });
      Object.assign(label.style, { left: `${loose.x}px`, top: `${loose.y}px`, scale: 1 / view.zoom });
    },
    end(event) {
      stop();
      if (target) join(anchor, target, replaces);
      else if (!replaces && isBare(document.elementFromPoint(event.clientX, event.clientY))) pick(newNodes(anchor, toBoard(event)));
    },
    cancel: stop,
  });
}

function offerPartners(anchor, replaces) {
  const ports = [...partners(anchor, replaces)].sort(([a], [b]) => isRare(a) - isRare(b)).map(([port, type]) => {
    const card = port.closest("[data-node]");
    const detail = `${$("b", card).textContent} · ${labelOf(type)}`;
    return { icon: $(".icon", card), title: port.dataset.port, detail, role: card.dataset.role, choose: () => join(anchor, port, replaces) };
  });
  const { x, y } = pointOf(anchor);
  pick(replaces ? ports : [...ports, ...newNodes(anchor, { x: x + (anchor.dataset.side === "output" ? 80 : -80), y })]);
}

/** The port at the selected wire's end that stays where it is. */
function fixedEnd(moved) {
  const [source, target] = endsOf(onlySelected());
  const [end, side] = moved === "to" ? [source, "output"] : [target, "input"];
  return $$(`[data-side=${side}]`, cards.get(nodeOf(end))).find((port) => port.dataset.port === end);
}

export const dragFromPort = (down, port) => dragWire(down, port);
export const dragWireEnd = (down, moved) => dragWire(down, fixedEnd(moved), onlySelected());

function placeHandles() {
  const line = !readonly && wires.has(onlySelected()) && lineOf(onlySelected());
  for (const handle of $$(".wire-handle")) {
    handle.hidden = !line;
    if (!line) continue;
    const inset = Math.min(16, line.getTotalLength() / 5);
    const { x, y } = line.getPointAtLength(handle.dataset.end === "from" ? inset : line.getTotalLength() - inset);
    handle.style.translate = `${x}px ${y}px`;
  }
}

for (const name of ["selected", "board-moved", "board-changed"]) hear(name, placeHandles);
on("click", "[data-port]", (port, event) => event.detail === 0 && !readonly && offerPartners(port)); // by keyboard
on("click", "[data-move-end]", (button) => offerPartners(fixedEnd(button.dataset.moveEnd), onlySelected()));
