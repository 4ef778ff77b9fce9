// The geometry of wires: the path from port to port, and the spot on it for the wire's mark.

export const MARK = 20; // a mark's width, and so the least distance between two
export const TURN = 60; // the room that a wire takes to turn
const CLEARANCE = 18; // from a card's edge, past its ports
const CELL = 256;
const SPOTS = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82, 0.12, 0.88, 0.07, 0.93];

const bezier = (a, b, c, d, t) => (1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t ** 2 * c + t ** 3 * d;

export const runsBackwards = (from, to) => to.x <= from.x - 40;

/** A wire's path `d`, and `at`, which gives a point along it. One that runs backwards swings below the cards. */
export function curve(from, to) {
  if (runsBackwards(from, to)) {
    const hasRoomBetween = Math.abs(from.y - to.y) > 220;
    return detour(from, to, hasRoomBetween ? (from.y + to.y) / 2 : Math.max(from.y, to.y) + 100);
  }
  const pull = Math.max(36, Math.abs(to.x - from.x) / 2);
  return {
    d: `M${from.x} ${from.y}C${from.x + pull} ${from.y} ${to.x - pull} ${to.y} ${to.x} ${to.y}`,
    at: (t) => ({ x: bezier(from.x, from.x + pull, to.x - pull, to.x, t), y: bezier(from.y, from.y, to.y, to.y, t) }),
  };
}

/** The same, for a wire that turns off beside its port, and runs level at the height `y`. */
export function detour(from, to, y) {
  const turn = runsBackwards(from, to) ? 0 : TURN + 10;
  const pull = turn ? turn / 2 : TURN;
  const [start, end] = [from.x + turn, to.x - turn];
  const out = `M${from.x} ${from.y}C${from.x + pull} ${from.y} ${from.x + pull} ${y} ${start} ${y}`;
  return {
    d: `${out}H${end}C${to.x - pull} ${y} ${to.x - pull} ${to.y} ${to.x} ${to.y}`,
    at: (t) => ({ x: start + (end - start) * t, y }),
  };
}

/** For each curve, the spot nearest its middle that nothing covers. A folded one's is beside its port. */
export function markSpots(curves, boxes) {
  const cells = new Map(); // what is taken, by area, so that the cost stays linear
  const keyAt = (column, row) => column * 2 ** 20 + row;
  const cellOf = (value) => Math.floor(value / CELL);

  function occupy({ x, y, width = 0, height = 0 }, margin) {
    const area = { left: x - margin, right: x + width + margin, top: y - margin, bottom: y + height + margin };
    for (let column = cellOf(area.left); column <= cellOf(area.right); column++) {
      for (let row = cellOf(area.top); row <= cellOf(area.bottom); row++) {
        const key = keyAt(column, row);
        if (cells.has(key)) cells.get(key).push(area);
        else cells.set(key, [area]);
      }
    }
  }

  function isFree({ x, y }) {
    const near = cells.get(keyAt(cellOf(x), cellOf(y))) ?? [];
    return !near.some(({ left, right, top, bottom }) => left < x && x < right && top < y && y < bottom);
  }

  for (const box of boxes) occupy(box, CLEARANCE);
  const spots = new Map();
  const foldedAt = new Map(); // how many, by port
  for (const [key, { isFolded, to }] of curves) {
    if (!isFolded) continue;
    const port = `${to.x} ${to.y}`;
    const earlier = foldedAt.get(port) ?? 0;
    foldedAt.set(port, earlier + 1);
    spots.set(key, { x: to.x - MARK - 2, y: to.y + earlier * MARK });
    occupy({ x: to.x - TURN, y: spots.get(key).y, width: TURN }, MARK);
  }
  for (const [key, { at, isFolded }] of curves) {
    if (isFolded) continue;
    spots.set(key, at(SPOTS.find((t) => isFree(at(t))) ?? SPOTS[0]));
    occupy(spots.get(key), MARK);
  }
  return spots;
}
