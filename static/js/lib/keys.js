/** Whether a key is the Enter that sends: with no Shift, and not the one that confirms a composition. */
export function isSendingEnter(event) {
  // Safari ends a composition before the Enter that confirms it, and gives that key the code 229.
  return event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229;
}
