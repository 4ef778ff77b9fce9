import { $$, on } from "../lib/dom.js";

/** The buttons come back if the socket drops before the server has the decision, since the turn is then sent anew. */
export function startApprovals(send) {
  on("click", "[data-decide]", (button) => {
    const [question, turn] = [button.closest(".approval"), button.closest(".turn")];
    send({ type: "decide", run: turn.dataset.run, ask: question.dataset.item, approved: button.dataset.decide === "approve" });
    $$("button", question).forEach((each) => (each.disabled = true));
  });
}
