// Enter sends the answer to an Ask step, in the chat and in the inbox. It never approves anything.
import { $, $$, on } from "./dom.js";
import { isSendingEnter } from "./keys.js";

/** Among other fields, one that is meant for several lines keeps Enter for them. */
const takesLines = (field, fields) =>
  $$("label", fields).length > 1 && Boolean(field.closest("[data-type=paragraph], [data-type=json]"));

on("keydown", "[data-asks] :is(input, textarea)", (field, event) => {
  if (!isSendingEnter(event) || takesLines(field, field.closest("[data-asks]"))) return;
  event.preventDefault();
  $("[data-decide=approve]", field.closest(".approval")).click();
});
