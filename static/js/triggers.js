// A new schedule begins in the browser's own time zone.
import { $ } from "./lib/dom.js";

const zone = $("[data-own-zone]");
if (zone) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
