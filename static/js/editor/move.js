// Moving the selected nodes. Nothing is sent until a drag ends.
import { drag } from "../lib/drag.js";
import { cards, held, place, positions, readonly, snapped, storedPlace } from "./board.js";
import { edit } from "./outbox.js";
import { select, selectedNodes, selection } from "./selection.js";
import { toBoard } from "./viewport.js";

const hold = (ids, change) => ids.forEach((id) => held.set(id, (held.get(id) ?? 0) + change));
const startingPlaces = () => new Map(selectedNodes().map((id) => [id, positions.get(id)]));
const shifted = (starts, dx, dy) => [...starts].map(([id, { x, y }]) => [id, { x: x + dx, y: y + dy }]);

function release(ids) {
  hold(ids, -1);
  const free = ids.filter((id) => !held.get(id) && cards.has(id));
  place(free.map((id) => [id, storedPlace(cards.get(id))]));
}

async function save(ids) {
  const moved = ids.filter((id) => cards.has(id)).map((id) => [id, [positions.get(id).x, positions.get(id).y]]);
  await edit({ op: "move", positions: Object.fromEntries(moved) });
  release(ids);
}

export function dragCard(down, id) {
  if (readonly) return select([id]);
  const grabbed = toBoard(down); // on the board, so that zooming in mid-drag keeps the card under the pointer
  let starts;
  drag(down, {
    click: () => select([id]),
    start() {
      starts = selection.has(id) ? startingPlaces() : new Map([[id, positions.get(id)]]);
      hold([...starts.keys()], 1);
    },
    move(event) {
      const [{ x, y }, pointer] = [starts.get(id), toBoard(event)];
      const settle = event.altKey ? Math.round : snapped;
      place(shifted(starts, settle(x + pointer.x - grabbed.x) - x, settle(y + pointer.y - grabbed.y) - y));
    },
    end() {
      save([...starts.keys()]);
      if (!selection.has(id)) select([id]);
    },
    cancel: () => release([...starts.keys()]),
  });
}

export function nudge(dx, dy) {
  const starts = startingPlaces();
  hold([...starts.keys()], 1);
  place(shifted(starts, dx, dy));
  save([...starts.keys()]);
}
