// Two people changed one field: the second sees both values, and chooses.
import { $, $$, hear } from "../lib/dom.js";
import { refresh } from "./inspector.js";
import { edit } from "./outbox.js";

const dialog = $("#conflict");
const open = new Map(); // by field; later typing in one replaces the earlier

const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

function showFirst() {
  const [[place, { operation, theirs }]] = open;
  const texts = { place, theirs, mine: operation.value };
  for (const slot of $$("[data-slot]", dialog)) slot.textContent = asText(texts[slot.dataset.slot]);
  if (dialog.open) return;
  dialog.returnValue = "";
  dialog.showModal();
  $("pre", dialog).focus(); // not a button, which a space that was still being typed would press
}

hear("conflict", (conflict) => {
  open.set(`${conflict.operation.node} · ${conflict.operation.field.replace("settings.", "")}`, conflict);
  showFirst();
});

dialog.addEventListener("close", async () => {
  if (!dialog.returnValue) return showFirst(); // Escape would lose one of the two unseen
  const [[place, { operation, theirs }]] = open;
  open.delete(place);
  $$("[data-typing]").forEach((control) => control.removeAttribute("data-typing"));
  if (dialog.returnValue === "mine") await edit({ ...operation, base: theirs });
  refresh();
  if (open.size) showFirst();
});
