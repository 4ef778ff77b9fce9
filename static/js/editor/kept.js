// Typed text that the server does not have, kept in the browser so that it outlasts its tab.
import { stored } from "../lib/dom.js";
import { editor } from "./board.js";

/** A list that all of this user's tabs on this graph share. */
export function sharedList(name) {
  const key = `${name}:${editor.dataset.user}:${editor.dataset.graph}`;
  const list = stored("localStorage", key, []);
  return {
    key,
    get: list.get,
    /** Adds the entry, or replaces the one that has its token. */
    put(entry) {
      list.set([...new Map([...list.get(), entry].map((each) => [each.token, each])).values()]);
    },
    remove: (entry) => list.set(list.get().filter(({ token }) => token !== entry.token)),
  };
}
