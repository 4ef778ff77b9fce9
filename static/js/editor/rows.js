// The rows of a table in the inspector. Where rows have names, `data-identity` holds the one under which a row is
// stored, and by which wires and readers know it. It changes once, when the cell is left with a name that can be used.
import { $, $$, toast } from "../lib/dom.js";

const NAME = /^[\p{L}\p{N}_-]{1,64}$/u; // as `is_name` on the server
const texts = $("#inspector").dataset;

export const valueIn = (input) => (input.type === "checkbox" ? input.checked : input.value);
const cellsIn = (row) =>
  Object.fromEntries($$("[data-column]", row).map((cell) => [cell.dataset.column, valueIn(cell)]));
const rowsOf = (table) => $$(".setting-row:not(:last-child)", table); // the last is empty, to type a new one into
const namedRowsOf = (table) => (table.matches("[data-named]") ? rowsOf(table) : []);
const nameCell = (row) => $("[data-column]", row);
const typedName = (row) => nameCell(row).value.trim();
const isPending = (row) => "identity" in row.dataset && typedName(row) !== row.dataset.identity;

export const isNameCell = (input) => input.matches("[data-named] .setting-row > :first-child [data-column]");
/** Whether a row shows a name that is not the stored one. */
export const hasPendingNames = (table) => namedRowsOf(table).some(isPending);

/** The name to store for each row. `typing` is the cell that has not been left yet. */
function namesOf(rows, typing) {
  const isReady = (row) => nameCell(row) !== typing && NAME.test(typedName(row));
  const names = rows.map((row) => (isReady(row) ? typedName(row) : (row.dataset.identity ?? typedName(row))));
  const isRenamed = (row, place) => "identity" in row.dataset && names[place] !== row.dataset.identity;
  // A row that falls back on its stored name may take it from another, so this goes on until no name is taken.
  for (;;) {
    const taken = rows.findIndex((row, place) => isRenamed(row, place) && count(names, names[place]) > 1);
    if (taken < 0) return names;
    names[taken] = rows[taken].dataset.identity;
  }
}

const count = (names, name) => names.filter((each) => each === name).length;

/** The part of an operation that stores the table. */
export function contentsOf(table, typing) {
  if (!table.matches("[data-named]")) return { value: rowsOf(table).map(cellsIn) };
  const rows = rowsOf(table);
  const names = namesOf(rows, typing);
  return {
    value: rows.map((row, place) => ({ ...cellsIn(row), [nameCell(row).dataset.column]: names[place] })),
    identities: rows.map((row) => row.dataset.identity ?? null),
  };
}

/** Call it once those contents are on their way. A new row gets its identity when its name has been left. */
export function noteStored(table, typing) {
  const rows = namedRowsOf(table);
  const names = namesOf(rows, typing);
  rows.forEach((row, place) => {
    const isLeft = nameCell(row) !== typing;
    if (isLeft && NAME.test(names[place]) && count(names, names[place]) === 1) row.dataset.identity = names[place];
    nameCell(row).ariaInvalid = isLeft && isPending(row) ? "true" : null;
  });
}

/** Says why the row's typed name does not count, if it does not. */
export function explainName(row) {
  if (!isPending(row)) return;
  const words = { typed: typedName(row), name: row.dataset.identity };
  const refusal = NAME.test(words.typed) ? texts.textNameTaken : texts.textNotAName;
  toast((words.typed ? refusal : texts.textNoName).replace(/\{(typed|name)\}/g, (_mark, key) => words[key]));
}

/** A name that cannot be used waits only while its author is in the table, where they may yet free it. */
export function dropPendingNames(table) {
  for (const row of namedRowsOf(table).filter(isPending)) {
    explainName(row);
    Object.assign(nameCell(row), { value: row.dataset.identity, ariaInvalid: null });
  }
}

/** The identities for the last of these operations, if none of those before it has been stored. */
export function identitiesThrough(operations) {
  let stored = new Map(); // the name that the server has, by the name that the operation before gave
  let identities;
  for (const operation of operations) {
    identities = operation.identities?.map((name) => (stored.has(name) ? stored.get(name) : name));
    const names = identities ? operation.value.map((row) => Object.values(row)[0]) : [];
    stored = new Map(names.map((name, place) => [name, identities[place]]).reverse()); // of two equal names, the first
  }
  return identities;
}

export function keepAnEmptyRow(row) {
  if (row.nextElementSibling) return;
  const blank = row.parentNode.appendChild(row.cloneNode(true));
  for (const input of $$("textarea, input:not([type=checkbox])", blank)) input.value = "";
}
