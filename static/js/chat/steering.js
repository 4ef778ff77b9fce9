// Stop, Approve and the like. Each is kept until the server's receipt comes, so one pressed offline still counts.
import { $, $$, hear, on, stored, toast, uuid } from "../lib/dom.js";
import { typedInto } from "./answers.js";

const runOf = (element) => element.closest(".turn").dataset.run;

/** Returns a function that sends one such message, and gives the id of its receipt. */
export function startSteering(send) {
  const kept = stored("sessionStorage", `steering:${location.pathname}`, []);
  let unconfirmed = kept.get();

  function keep(messages) {
    unconfirmed = messages;
    kept.set(messages);
  }

  function steer(message) {
    const receipt = uuid();
    keep([...unconfirmed, { ...message, conversation: $("#log").dataset.conversation, receipt }]);
    send(unconfirmed.at(-1));
    return receipt;
  }

  hear("socket:open", () => unconfirmed.forEach(send));
  hear("socket:receipt", ({ receipt, error }) => {
    const sent = unconfirmed.find((each) => each.receipt === receipt);
    keep(unconfirmed.filter((each) => each !== sent));
    if (!error) return;
    toast(error);
    for (const button of $$(`[data-run="${sent?.run}"] :is(.approval button, [data-bring-back])`))
      button.disabled = false;
  });
  on("click", "[data-decide]", (button) => {
    const question = button.closest(".approval");
    const approved = button.dataset.decide === "approve";
    const typed = typedInto(question);
    if (!typed) return;
    steer({ type: "decide", run: runOf(button), ask: question.dataset.item, approved, typed });
    for (const each of $$("button", question)) each.disabled = true;
  });
  on("click", "[data-bring-back]", (button) => {
    steer({ type: "bring_back", run: runOf(button) });
    button.disabled = true;
  });
  return steer;
}
