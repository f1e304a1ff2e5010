// Swap pages into the shell. A page's address stands after `#`, which no host is ever sent.

import { all, warn } from "./dom.js";
import { addressBar, show } from "./navigation.js";

const FAILED = "That could not be opened. Try it again.";

let opening = 0;

/** The address of the page that is shown, as the application knows it. */
export function current() {
  const address = /^#\/(?![/\\])/.test(location.hash) ? location.hash.slice(1) : "/";
  return new URL(location.origin + address);
}

/** @param {URL} url */
function inShell(url) {
  return `#${url.pathname}${url.search}${url.hash}`;
}

/**
 * @param {string} html
 * @param {string} address
 * @param {boolean} replace Whether it takes the place of this page in the history.
 */
export function display(html, address, replace) {
  show(new DOMParser().parseFromString(html, "text/html"), address, { replace });
}

/**
 * @param {string} address
 * @param {boolean} replace
 */
export async function open(address, replace = false) {
  const number = ++opening;
  const response = await fetch(address);
  if (response.headers.has("Content-Disposition")) return download(await fileOf(response));
  const html = await response.text();
  if (number !== opening) return;
  if (!response.headers.get("Content-Type")?.startsWith("text/html")) return warn(FAILED);
  const url = new URL(response.url);
  url.hash ||= new URL(address, location.origin).hash;
  warn("");
  display(html, url.href, replace);
  if (url.hash) reveal(url.hash);
}

/** @param {string} hash */
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  target?.scrollIntoView();
  target?.focus({ preventScroll: true });
}

/** @param {Response} response */
export async function fileOf(response) {
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, plain, encoded = ""] =
    disposition.match(/filename="(.*)"|filename\*=utf-8''(.*)/i) ?? [];
  const type = response.headers.get("Content-Type") ?? "";
  return new File([await response.blob()], plain ?? decodeURIComponent(encoded), { type });
}

/** @param {File} file */
export function download(file) {
  // With its own type, a web page or an SVG could be opened on the origin that holds the journal.
  const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  if (!link || event.defaultPrevented || link.hasAttribute("data-of-site")) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const href = (link.getAttribute("href") ?? "").replace(/^#\//, "/");
  const url = new URL(href, current());
  if (url.origin !== location.origin) return;
  event.preventDefault();
  if (href.startsWith("#")) reveal(href);
  else open(url.href).catch(() => warn(FAILED));
}

/** Forms that post are `navigation.js`'s. This sees each form last. */
function sendQuery(/** @type {SubmitEvent} */ event) {
  const [form, button] = [event.target, event.submitter];
  if (event.defaultPrevented || !(form instanceof HTMLFormElement)) return;
  if (form.method !== "get") return;
  event.preventDefault();
  const url = new URL(
    button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "",
    current(),
  );
  const fields = [...new FormData(form)].map(([name, value]) => [name, String(value)]);
  if (button instanceof HTMLButtonElement && button.name) fields.push([button.name, button.value]);
  url.search = String(new URLSearchParams(fields));
  open(url.href).catch(() => warn(FAILED));
}

/** So that a link can be copied, or opened in another tab. */
function pointLinksAtShell() {
  for (const link of all(document, "a[href^='/']", HTMLAnchorElement)) {
    const url = new URL(link.href);
    if (url.origin === location.origin) link.setAttribute("href", inShell(url));
  }
}

export function takeOverAddresses() {
  addressBar.read = current;
  addressBar.write = (url, replace) => {
    history[replace ? "replaceState" : "pushState"](null, "", inShell(url));
  };
  addressBar.load = () => void open(current().href, true).catch(() => warn(FAILED));
  addEventListener("click", followLink);
  addEventListener("submit", sendQuery);
  document.addEventListener("shown", () => queueMicrotask(pointLinksAtShell));
}
