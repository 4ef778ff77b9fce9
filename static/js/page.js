// What every page has: menus, the theme, local times, and htmx's headers and failures.
import { $, $$, csrf, hear, on, toast } from "./lib/dom.js";
import "./lib/drops.js";
import "./lib/inbox.js";
import { morphChildren } from "./lib/morph.js";

const root = document.documentElement;
const texts = document.body.dataset;

htmx.defineExtension("morph", {
  isInlineSwap: () => false,
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    morphChildren(target, fragment);
    return [...target.children];
  },
});
document.body.setAttribute("hx-ext", "morph");
document.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["X-CSRFToken"] = csrf()));
document.addEventListener("htmx:sendError", () => toast(texts.textFailed));
document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (xhr.status === 401) location.reload();
  else if (xhr.status === 404) toast(texts.textGone);
  else toast(xhr.getResponseHeader("Content-Type")?.startsWith("text/plain") ? xhr.responseText : texts.textFailed);
});
// A page that asks about a post has no address of its own to reload or come back to.
for (const form of $$("[data-stands-for]")) history.replaceState(null, "", form.dataset.standsFor);
// A search that narrows a list as one types goes into the address, so that Back and a reload show the same rows.
document.addEventListener("htmx:afterOnLoad", ({ detail: { requestConfig, xhr } }) => {
  if (xhr.status === 200 && requestConfig.elt.matches("[data-sets-address]")) history.replaceState(null, "", xhr.responseURL);
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // Back would show it as it was

function placeMenu({ target: menu, newState }) {
  if (newState !== "open" || !menu.matches(".menu")) return;
  const box = $(`[popovertarget="${menu.id}"]`).getBoundingClientRect();
  const [toLeft, upwards] = [box.left > innerWidth - 350, box.bottom > innerHeight * 0.7];
  Object.assign(menu.style, {
    left: toLeft ? "auto" : `${box.left}px`,
    right: toLeft ? `${Math.max(4, innerWidth - box.right)}px` : "auto",
    top: upwards ? "auto" : `${box.bottom + 4}px`,
    bottom: upwards ? `${innerHeight - box.top + 4}px` : "auto",
  });
}
document.addEventListener("beforetoggle", placeMenu, true);

function markTheme() {
  for (const button of $$("[data-theme-choice]")) button.ariaPressed = button.dataset.themeChoice === root.dataset.theme;
}
on("click", "[data-theme-choice]", (button) => {
  root.dataset.theme = button.dataset.themeChoice;
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
  markTheme();
});
markTheme();

const timeFormat = new Intl.DateTimeFormat(root.lang, { dateStyle: "medium", timeStyle: "short" });
const localTimes = () => $$("time").forEach((time) => (time.textContent = timeFormat.format(new Date(time.dateTime))));
document.addEventListener("htmx:afterSwap", localTimes);
hear("list-refreshed", localTimes);
localTimes();

on("change", "[data-submit]", (control) => {
  const isTooLarge = control.files?.[0]?.size > control.dataset.limit;
  if (!isTooLarge) return control.form.requestSubmit();
  toast(control.dataset.textTooLarge);
  control.value = "";
});
on("click", "[data-fill]", (button) => (document.getElementById(button.dataset.fill).value = button.value));
on("click", "[data-copy]", (button) => {
  // navigator.clipboard is missing on plain HTTP, where many teams host.
  const write = (event) => {
    event.clipboardData.setData("text/plain", button.dataset.copy);
    event.preventDefault();
  };
  document.addEventListener("copy", write, { once: true });
  if (document.execCommand("copy")) toast(texts.textCopied);
});
