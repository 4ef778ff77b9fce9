// Text that could not be stored: somebody else changed its field first, or deleted its node. Its author decides.
import { $, $$, hear, uuid } from "../lib/dom.js";
import { create, freePlace } from "./add.js";
import { readonly } from "./board.js";
import { refresh } from "./inspector.js";
import { sharedList } from "./kept.js";
import { edit } from "./outbox.js";

const dialog = $("#conflict");
const mine = $("[data-slot=mine]", dialog);
const kept = sharedList("undecided");
let cases = kept.get();

const cellAsText = ([column, cell]) => (cell === true ? column : cell);
const rowAsText = (row) => Object.entries(row).map(cellAsText).filter(Boolean).join(" · ");
const tableAsText = (value) =>
  Array.isArray(value) ? value.map(rowAsText).join("\n") : JSON.stringify(value, null, 2);
const asText = (value) => (typeof value === "string" ? value : tableAsText(value));
const valueKey = (operation) => (operation.op === "rename" ? "name" : "value");
const fieldOf = ({ op, node, field }) => [op, node, field].join(" ");

function showFirst() {
  const [{ operation, theirs = "", kind }] = cases;
  const value = operation[valueKey(operation)] ?? operation.settings.text;
  const shown = readonly ? "readonly" : kind;
  for (const part of $$("[data-for]", dialog)) part.hidden = !part.dataset.for.split(" ").includes(shown);
  $("[data-slot=place]", dialog).textContent = operation.place ?? "";
  $("[data-slot=theirs]", dialog).textContent = asText(theirs);
  if (dialog.open) return;
  Object.assign(mine, { value: asText(value), readOnly: typeof value !== "string" });
  dialog.returnValue = "";
  dialog.showModal();
  mine.focus(); // whoever is still typing goes on in their own text
  mine.setSelectionRange(mine.value.length, mine.value.length);
}

/** A later word on a field that is here already brings no newer text: the author has been typing in the dialog. */
function add(next) {
  const known = next.operation.op && cases.find(({ operation }) => fieldOf(operation) === fieldOf(next.operation));
  if (known) Object.assign(known, { ...next, operation: known.operation });
  else cases.push({ ...next, token: uuid() });
  kept.put(known || cases.at(-1));
  showFirst();
}

function settle(choice) {
  const decided = cases.shift();
  const { operation, theirs } = decided;
  const seen = operation.identities ? { overrules: theirs } : { base: theirs }; // a table is merged from its own base
  if (choice === "mine") edit({ ...operation, ...seen, is_typing: false, entered_with: undefined });
  if (choice === "note") create({ op: "add", type: "note", settings: { text: mine.value } }, freePlace());
  kept.remove(decided);
  refresh();
}

hear("conflict", (conflict) => add({ ...conflict, kind: "changed" }));
hear("unplaced", ({ operation, isDeleted }) => add({ operation, kind: isDeleted ? "deleted" : "unplaced" }));
mine.addEventListener("input", () => {
  const [{ operation }] = cases;
  operation[valueKey(operation)] = mine.value;
  kept.put(cases[0]);
});
$("[data-copy]", dialog).addEventListener("click", ({ currentTarget }) => {
  currentTarget.dataset.copy = mine.value;
});
dialog.addEventListener("close", () => {
  if (dialog.returnValue) settle(dialog.returnValue); // Escape decides nothing, so the dialog comes back
  if (cases.length) showFirst();
});
// Another tab that was opened meanwhile shows the same cases. Each is decided once.
addEventListener("storage", ({ key }) => {
  if (key !== kept.key) return;
  const [first] = cases;
  cases = cases.filter(({ token }) => kept.get().some((each) => each.token === token));
  if (first !== cases[0]) dialog.close("");
});
hear("made-readonly", () => cases.length && showFirst());
if (cases.length) showFirst();
