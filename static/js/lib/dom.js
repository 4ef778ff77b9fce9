export const $ = (selector, root = document) => root.querySelector(selector);
export const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];

/** Listens on the document for events on whatever matches the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export const announce = (name, detail) => document.body.dispatchEvent(new CustomEvent(name, { detail }));
export const hear = (name, handle) => document.body.addEventListener(name, (event) => handle(event.detail));

let toastTimer;
export function toast(text) {
  const element = $("#toast");
  element.textContent = text;
  element.togglePopover(true);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.togglePopover(false), 2500 + text.length * 45);
}

/** crypto.randomUUID is missing on plain HTTP. */
export function uuid() {
  const hex = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0"));
  return hex.join("").replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** Read anew each time: signing in again in another tab changes it. */
export const csrf = () => document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? document.body.dataset.csrf;

/** A value in the browser's storage, which may be full or switched off. */
export function stored(area, key, initial) {
  return {
    get() {
      try { return JSON.parse(window[area].getItem(key)) ?? initial; } catch { return initial; }
    },
    set(value) {
      try { window[area].setItem(key, JSON.stringify(value)); } catch { /* it then lasts only as long as the page */ }
    },
  };
}
