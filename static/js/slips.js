// Keeps a slip from acting. Not a module, since a form can be sent before the modules have arrived, or without them.
{
  const FORM_RESTS = 10000; // then it can be sent again, in case the first sending got nowhere

  // By then another button may have taken the place of the first.
  const ignoreSecondClick = (event) => {
    if (event.detail < 2 || !event.target.closest?.("button:not([data-repeats], [data-port])")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const ignoreSecondSending = (event) => {
    const form = event.target;
    if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
    if (form.hasAttribute("data-sent")) return event.preventDefault();
    form.setAttribute("data-sent", "");
    setTimeout(() => form.removeAttribute("data-sent"), FORM_RESTS);
  };

  const askFirst = (event) => {
    const button = event.target.closest?.("[data-confirm]");
    if (button && !confirm(button.dataset.confirm)) event.preventDefault();
  };

  addEventListener("click", ignoreSecondClick, true);
  document.addEventListener("click", askFirst);
  addEventListener("submit", ignoreSecondSending);
}
