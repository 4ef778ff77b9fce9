// The files of the next message. Each is uploaded and read as soon as it is chosen, and outlasts a reload.
import { $, $$, announce, on, stored } from "../lib/dom.js";
import { acceptDrops } from "../lib/drops.js";
import { upload } from "../lib/upload.js";

const tray = $("#tray"); // none where the chat takes no files
const texts = tray?.dataset;
const kept = stored("sessionStorage", `attached:${location.pathname}`, []);

/** By its chip: `file` once the server has it, the `variable` that it fills, and the `transfer` under way. */
const entries = new Map();

const arrived = () => [...entries.values()].filter(({ file }) => file);
const attachments = () => [...entries].filter(([chip, { variable }]) => !variable && chip.dataset.state !== "refused");
const likenessOf = ({ name, size, lastModified }) => [name, size, lastModified].join();
const save = () => kept.set(arrived().map(({ file, variable }) => ({ file, variable })));

function addChip(name, entry) {
  const chip = $("#chip").content.firstElementChild.cloneNode(true);
  $("b", chip).textContent = entry.variable ? `${entry.variable}: ${name}` : name;
  chip.dataset.state = "arriving";
  entries.set(chip, entry);
  return tray.appendChild(chip);
}

function remove(chip) {
  const { transfer, variable } = entries.get(chip);
  transfer?.cancel();
  for (const input of $$("[data-file-for]").filter(({ dataset }) => dataset.fileFor === variable)) input.value = "";
  entries.delete(chip);
  chip.remove();
  save();
}

function showArrived(chip, file) {
  chip.dataset.state = "ready";
  $("small", chip).textContent = file.remark;
  chip.classList.toggle("warning", Boolean(file.has_caution));
  if (file.is_picture) Object.assign($("img", chip), { src: `${file.url}?picture`, hidden: false });
}

function refuse(chip, sentence) {
  chip.dataset.state = "refused";
  $("small", chip).textContent = sentence;
  chip.scrollIntoView({ block: "nearest" });
}

function add(file, variable) {
  const entry = { variable, likeness: likenessOf(file) };
  const chip = addChip(file.name, entry);
  if (attachments().length > texts.count) return refuse(chip, texts.textTooMany);
  const isBulk = texts.bulkSuffixes.split(" ").some((suffix) => file.name.toLowerCase().endsWith(suffix));
  if (isBulk && file.size > texts.bulkLimit) return refuse(chip, texts.textBulkTooLarge);
  if (!isBulk && file.size > texts.limit) return refuse(chip, texts.textTooLarge);
  const progress = $("progress", chip);
  entry.transfer = upload(texts.url, "file", file, (loaded) => {
    if (loaded < file.size) progress.value = loaded / file.size;
    else progress.removeAttribute("value"); // it is being read
  });
  entry.settled = entry.transfer.done.then((reply) => {
    entry.file = reply?.file && { ...reply.file, likeness: entry.likeness };
    if (entry.file) showArrived(chip, entry.file);
    else refuse(chip, reply?.refusal ?? texts.textLost);
    save();
  });
}

const isInTray = (file) => attachments().some(([, { likeness }]) => likeness === likenessOf(file));

function addAll(files) {
  for (const file of files) if (!isInTray(file)) add(file);
}

export const isArriving = () => Boolean($("#tray > [data-state=arriving]"));
export const allArrived = () => Promise.all([...entries.values()].map(({ settled }) => settled));
export const attached = () => arrived().flatMap(({ file, variable }) => (variable ? [] : [file]));

/** Why no message can be sent yet, if so. It brings the file that is in the way into view. */
export function hindrance() {
  const refused = $("#tray > [data-state=refused]");
  refused?.scrollIntoView({ block: "nearest" });
  return refused && texts.textRefused;
}

export function filesInVariables() {
  const offered = $$("[data-file-for]").map(({ dataset }) => dataset.fileFor);
  const filled = arrived().filter(({ variable }) => offered.includes(variable));
  return Object.fromEntries(filled.map(({ file, variable }) => [variable, file.id]));
}

/** A variable's file stays, as the other variables do. */
export function clearAttached() {
  for (const [chip, { variable }] of [...entries]) if (!variable) remove(chip);
}

export function putBack(files, variable) {
  for (const file of files) showArrived(addChip(file.name, { file, variable, likeness: file.likeness }), file);
  save();
}

if (tray) {
  for (const { file, variable } of kept.get()) putBack([file], variable);
  on("click", "#attach", () => $("#chooser").click());
  on("click", "[data-detach]", (button) => {
    remove(button.closest(".attachment"));
    announce("detached");
  });
  on("change", "#chooser", (chooser) => {
    addAll(chooser.files);
    chooser.value = "";
  });
  on("change", "[data-file-for]", ({ files: [file], dataset }) => {
    if (!file) return;
    for (const [chip, { variable }] of [...entries]) if (variable === dataset.fileFor) remove(chip);
    add(file, dataset.fileFor);
  });
  on("paste", "#composer [name=message]", (_box, event) => {
    // A spreadsheet puts a picture of the cells beside their text, and it is the text that is meant.
    const { files, types } = event.clipboardData;
    if (!files.length || (types.includes("text/html") && types.includes("text/plain"))) return;
    event.preventDefault();
    addAll(files);
  });
  acceptDrops({ covers: (element) => $("#chat").contains(element), take: addAll, marked: $(".composer-box") });
}
