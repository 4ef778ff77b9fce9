// A page is shown before its modules have arrived. What needs them is held meanwhile, and done once they have run.
// Otherwise Enter would send no message. Not a module, since it must run first.
{
  const loading = new AbortController();
  const listen = (type, handle) => addEventListener(type, handle, { capture: true, signal: loading.signal });
  const repeat = ({ control, event }) => control.dispatchEvent(new event.constructor(event.type, event));

  let edits = [];
  let press = null; // only the first: it may lead to where a later one would mean something else

  const setPress = (held) => {
    press = held;
    document.documentElement.toggleAttribute("data-holding", Boolean(held));
  };

  const holdEdit = (event) => {
    event.stopImmediatePropagation();
    const control = event.target;
    const { files, value, checked } = control;
    if (!control.multiple) edits = edits.filter((each) => each.control !== control || each.event.type !== event.type);
    edits.push({ control, event, state: files ? { files } : { value, checked } });
    const isStillWriting = event.type === "input" && control.form && control.form === press?.control.form;
    if (isStillWriting) setPress(null);
  };

  const holdPress = (control, event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    // An empty box is about to get its saved draft, which nobody meant to send.
    const sendsNothing = control.matches("#send, textarea") && !control.form.elements.message.value;
    if (!press && !sendsNothing) setPress({ control, event });
  };

  const needsNoModule = (button) => button.type === "submit" && button.form?.getAttribute("method") === "post";

  listen("input", holdEdit);
  listen("change", holdEdit);
  listen("click", (event) => {
    const control = event.target.closest("button, summary");
    if (control && !needsNoModule(control)) holdPress(control, event);
  });
  listen("keydown", (event) => {
    const isEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    if (isEnter && event.target.matches("#composer [name=message]")) holdPress(event.target, event);
  });

  // On the window, so that htmx has had it first.
  addEventListener("DOMContentLoaded", () => {
    loading.abort();
    for (const edit of edits) {
      Object.assign(edit.control, edit.state); // a module may have put a saved draft there
      repeat(edit);
    }
    if (press) repeat(press);
    setPress(null);
  });
}
