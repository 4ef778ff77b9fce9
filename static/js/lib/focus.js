// What a request brings may take the focus, unless the user has gone elsewhere while waiting for it.
const focusedAtFirst = new WeakMap();

document.addEventListener("htmx:beforeRequest", ({ detail }) => focusedAtFirst.set(detail.xhr, document.activeElement));

export const hasMovedOnSince = (request) =>
  ![document.body, focusedAtFirst.get(request)].includes(document.activeElement);
