// A page is shown before its modules have arrived. What is done on it meanwhile is held, and done once they have run.
// Otherwise Enter would send no message, and Delete would ask no question. No module: it must run before the page shows.
{
  const HELD_ON = {
    click: "button, summary",
    keydown: "#composer [name=message]",
    input: "input, select, textarea",
    change: "input, select, textarea",
  };
  const held = [];
  const loading = new AbortController();

  const isSending = ({ key, shiftKey, isComposing }) => key === "Enter" && !shiftKey && !isComposing;

  const hold = (event) => {
    const control = event.target.closest?.(HELD_ON[event.type]);
    if (!control || (event.type === "keydown" && !isSending(event))) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    const isRepeated = held.some((each) => each.control === control && each.event.type === event.type);
    if (!isRepeated) held.push({ control, event });
  };

  const release = () => {
    loading.abort();
    for (const { control, event } of held) control.dispatchEvent(new event.constructor(event.type, event));
  };

  for (const type of Object.keys(HELD_ON)) addEventListener(type, hold, { capture: true, signal: loading.signal });
  addEventListener("DOMContentLoaded", release); // on the window, so that htmx has had it first
}
