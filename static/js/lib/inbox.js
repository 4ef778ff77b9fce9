// Keeps the count in the top bar current.
import { $, announce, hear } from "./dom.js";

const LOOK_AGAIN = 30_000;
const link = $("#inbox");

async function look() {
  if (document.hidden) return;
  const response = await fetch(`${link.href}count/`).catch(() => null);
  if (!response?.ok || response.redirected) return;
  const count = await response.text();
  if ($(".count", link).textContent.trim() !== count) announce("inbox-changed");
  $(".count", link).textContent = count;
  link.hidden = count === "0";
}

if (link) {
  setInterval(look, LOOK_AGAIN);
  document.addEventListener("visibilitychange", look);
  // A question may just have been answered in this page's own chat.
  hear("socket:receipt", () => link.hidden || look());
}
