// A case's form: adding and removing its turns and checks.
import { $, $$, on } from "./lib/dom.js";

const rowsBeside = (button) => $$(".row", button.closest(".rows"));

on("click", "[data-add-row]", (button) => {
  const last = rowsBeside(button).at(-1);
  const row = last.cloneNode(true);
  $("textarea", row).value = "";
  for (const select of $$("select", row)) select.selectedIndex = 0;
  last.after(row);
  $("textarea", row).focus();
});

// The last one is only emptied, since a new row is a copy of it.
on("click", "[data-remove-row]", (button) => {
  const row = button.closest(".row");
  if (rowsBeside(button).length > 1) row.remove();
  else $("textarea", row).value = "";
});
