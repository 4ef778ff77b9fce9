// Thumbs, and the comment that goes with one. A thumb that is pressed again takes the rating back.
import { $, $$, hear, on, toast } from "../lib/dom.js";

const pressedIn = (turn) => $("[data-rate][aria-pressed=true]", turn);

export function startRating(steer) {
  function rate(turn) {
    const pressed = pressedIn(turn);
    const good = pressed ? pressed.dataset.rate === "up" : null;
    const comment = $("[name=comment]", turn).value;
    const isPrivate = Boolean($(".comment [data-private]", turn));
    return steer({ type: "rate", run: turn.dataset.run, good, comment, says_private: isPrivate });
  }

  on("click", "[data-rate]", (thumb) => {
    const turn = thumb.closest(".turn");
    const form = $(".comment", turn);
    const before = pressedIn(turn);
    for (const each of $$("[data-rate]", turn)) each.ariaPressed = each === thumb && each !== before;
    form.hidden = thumb === before;
    if (before) form.elements.comment.value = ""; // it was about the other thumb
    rate(turn);
    if (!form.hidden) form.scrollIntoView({ block: "nearest" });
  });
  on("submit", ".comment", (form, event) => {
    event.preventDefault();
    const sent = rate(form.closest(".turn"));
    hear("socket:receipt", ({ receipt, error }) => receipt === sent && !error && toast(form.dataset.textThanks));
  });
}
