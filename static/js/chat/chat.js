// The chat: sends messages until the server has them, and shows the turns of the open conversation.
import { $, $$, announce, hear, on, stored, uuid } from "../lib/dom.js";
import { update } from "./turns.js";

const NEAR_BOTTOM = 40;

/** `ready` resolves once whatever the message depends on has been saved. */
export function startChat(send, ready = async () => {}) {
  const composer = $("#composer");
  const box = composer.elements.message;
  const unsent = stored("sessionStorage", `unsent:${location.pathname}`, null);
  const draft = stored("sessionStorage", `draft:${location.pathname}`, "");
  let pending = unsent.get();
  let unposted = null; // a message that still waits for `ready`
  let following = true;
  let scrolling = false;

  const conversation = () => $("#log").dataset.conversation;
  const running = () => $("#turns > [data-status=running]");
  const setPending = (message) => unsent.set((pending = message));

  function settle() {
    composer.toggleAttribute("data-busy", Boolean(running()));
    if (!following || scrolling) return;
    scrolling = true;
    requestAnimationFrame(() => {
      scrolling = false;
      const selecting = !getSelection().isCollapsed && $("#log").contains(getSelection().anchorNode);
      if (following && !selecting) $("#log").scrollTop = $("#log").scrollHeight;
    });
  }

  function turnFor(run, question = "") {
    const known = document.getElementById(`run-${run}`);
    if (known) return known;
    const turn = $("#sending").content.firstElementChild.cloneNode(true);
    turn.id = `run-${run}`;
    turn.dataset.run = run;
    $(".question", turn).textContent = question;
    return $("#turns").appendChild(turn);
  }

  async function submit(text, retried) {
    if (running() || !text.trim()) return false;
    const typed = $$("[data-variable]").filter((input) => input.value !== "");
    const variables = Object.fromEntries(typed.map((input) => [input.dataset.variable, input.value]));
    const message = { type: "send", id: uuid(), conversation: conversation(), text, variables, retries: retried?.dataset.run };
    setPending(message);
    turnFor(message.id, text);
    if (!retried) draft.set((box.value = ""));
    $("#refusal").hidden = true;
    following = true;
    settle();
    unposted = message;
    await ready();
    if (unposted === message) unposted = null;
    if (pending === message) send(message);
  }

  function withdraw() {
    document.getElementById(`run-${pending.id}`)?.remove();
    if (!pending.retries) draft.set((box.value = [pending.text, box.value].filter(Boolean).join("\n")));
    setPending(null);
    settle();
  }

  function open() {
    const finished = $$("#turns > .turn:not([data-status=running])").at(-1);
    send({ type: "open", conversation: conversation(), last_finished: finished?.dataset.run });
  }

  hear("socket:open", async () => {
    composer.removeAttribute("data-offline");
    open();
    await ready();
    if (pending) send(pending);
  });
  hear("socket:closed", () => composer.setAttribute("data-offline", ""));
  hear("socket:refused", ({ run, error }) => {
    if (pending?.id === run) withdraw();
    Object.assign($("#refusal"), { textContent: error, hidden: false });
  });
  hear("socket:run", (message) => {
    if (pending?.id === message.run) setPending(null);
    if (message.conversation !== conversation()) return;
    if (message.replaces) document.getElementById(`run-${message.replaces}`)?.remove();
    const turn = turnFor(message.run);
    update(turn, message.updates);
    const title = $("#conversation-title[data-untitled]");
    title?.replaceChildren($(".question", turn).textContent.slice(0, 80));
    title?.removeAttribute("data-untitled");
    announce("turn-updated", { turn, updates: message.updates });
    settle();
  });

  composer.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(box.value);
  });
  box.addEventListener("input", () => draft.set(box.value));
  box.addEventListener("keydown", (event) => {
    // Safari ends a composition before the Enter that confirms it, and gives that key the code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
    event.preventDefault();
    submit(box.value);
  });
  on("click", "#stop", () => {
    const { run } = running().dataset;
    if (pending?.id === run && (pending === unposted || composer.hasAttribute("data-offline"))) withdraw();
    else send({ type: "stop", run });
    box.focus();
  });
  on("click", "[data-retry]", (button) => submit($(".question", button.closest(".turn")).textContent, button.closest(".turn")));
  on("htmx:beforeRequest", "[data-renames]", (form) => {
    if (form.dataset.renames === conversation()) $("#conversation-title").textContent = form.elements.title.value;
  });
  on("click", "#conversations summary", ({ parentNode: details }, event) => {
    event.preventDefault(); // opened here, since a field that is still folded away takes no focus
    details.open = !details.open;
    if (details.open) $("input", details).select();
  });
  on("htmx:afterSwap", "#conversations", (menu) => {
    $(`[data-renames="${conversation()}"]`, menu)?.closest("#conversations > *").setAttribute("aria-current", "true");
  });
  on("htmx:afterSwap", "#conversation", (panel, event) => {
    if (event.target !== panel) return;
    following = true;
    open();
    settle();
    box.focus();
    announce("conversation-opened");
  });
  let lastTop = 0;
  document.addEventListener("scroll", ({ target }) => {
    if (target.id !== "log") return;
    const atBottom = target.scrollHeight - target.scrollTop - target.clientHeight < NEAR_BOTTOM;
    following = atBottom || (following && target.scrollTop >= lastTop);
    lastTop = target.scrollTop;
  }, true);

  box.value ||= draft.get();
  settle();
}
