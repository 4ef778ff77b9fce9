const SLACK = 4; // pixels that a click may wander

/** Follows one pointer from its `pointerdown`. Escape, or a second finger, cancels. */
export function drag(down, { start, move, end, click, cancel }) {
  const listening = new AbortController();
  const listen = (type, handle) => addEventListener(type, handle, { signal: listening.signal, capture: true });
  let moved = false;
  const abandon = () => {
    listening.abort();
    if (moved) cancel?.();
  };
  listen("pointermove", (event) => {
    if (event.pointerId !== down.pointerId) return;
    const delta = { x: event.clientX - down.clientX, y: event.clientY - down.clientY };
    if (!moved && Math.hypot(delta.x, delta.y) < SLACK) return;
    if (!moved) start?.(event);
    moved = true;
    move(event, delta);
  });
  listen("pointerup", (event) => {
    listening.abort();
    (moved ? end : click)?.(event);
  });
  listen("pointercancel", abandon);
  listen("pointerdown", abandon);
  listen("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    abandon();
  });
}
