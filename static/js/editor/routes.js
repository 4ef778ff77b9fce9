// Finds a wire its way: straight, or along a lane between the cards that are in the way. A long link folds instead.
import { curve, detour, runsBackwards, TURN } from "./curves.js";

const SHORT = 120; // no card fits under a wire that is no wider
const FOLDS_PAST = 340; // more than one column
const FOLDS_BELOW = 480;
const [ABOVE, BELOW] = [36, 22]; // a card, and past the frame around it
const LANE = 10;
const SAMPLE = 16;

/** Whether a card that is not at one of its ends can be in its way. */
export const isLong = (from, to) => runsBackwards(from, to) || to.x - from.x > SHORT;

function crosses(line, from, to, boxes) {
  const count = Math.min(200, Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / SAMPLE));
  for (let step = 1; step < count; step++) {
    const { x, y } = line.at(step / count);
    const covers = (box) => box.x < x && x < box.x + box.width && box.y - 6 < y && y < box.y + box.height + 6;
    if (boxes.some(covers)) return true;
  }
  return false;
}

/** The height nearest to `wanted` that is in none of these bands. */
function freeHeight(wanted, bands) {
  let [above, below] = [wanted, wanted];
  for (const { top, bottom } of bands.toSorted((one, other) => one.top - other.top)) {
    if (top < below && below < bottom) below = bottom;
  }
  for (const { top, bottom } of bands.toSorted((one, other) => other.bottom - one.bottom)) {
    if (top < above && above < bottom) above = top;
  }
  return wanted - above < below - wanted ? above : below;
}

/** `lanes` are those that other wires run along. */
export function route(from, to, { boxes, lanes, mayFold }) {
  const isBackwards = runsBackwards(from, to);
  const isFar = isBackwards || to.x - from.x > FOLDS_PAST || Math.abs(to.y - from.y) > FOLDS_BELOW;
  const direct = curve(from, to);
  if (mayFold && isFar) return { ...direct, isFolded: true };
  if (!isLong(from, to)) return direct;

  const [left, right] = isBackwards ? [to.x - TURN, from.x + TURN] : [from.x + 2, to.x - 2];
  const between = boxes.filter((box) => box.x < right && left < box.x + box.width);
  if (!isBackwards && !crosses(direct, from, to, between)) return direct;
  if (mayFold) return { ...direct, isFolded: true };

  const beside = [...lanes].filter((lane) => lane.left < right && left < lane.right);
  const bands = [
    ...between.map((box) => ({ top: box.y - ABOVE, bottom: box.y + box.height + BELOW })),
    ...beside.map((lane) => ({ top: lane.y - LANE, bottom: lane.y + LANE })),
  ];
  const y = freeHeight(isBackwards ? direct.at(0.5).y : (from.y + to.y) / 2, bands);
  return { ...detour(from, to, y), lane: { left, right, y } };
}
