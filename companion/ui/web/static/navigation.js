// Send forms without leaving the page, so that a lost connection leaves the writing where it is.

import { reached, unreachable } from "./connection.js";
import { all, one, say, unwarn, warn } from "./dom.js";

// A form that got no reply may have arrived all the same. To send it again does no harm.
const UNREACHED = "The companion cannot be reached. Try that again when it is back.";
const UNANSWERED = "The companion is slow to answer. That will be done when it does.";
const OVERTAKEN =
  "That is done now, but without what you have typed since, which is kept as a draft.";
const TOO_LARGE = 413; // the page that says so has none of what was typed
const PATIENCE = 8000; // milliseconds for which a form is held still
export const SHUT_OUT = "This browser is no longer let in. Open the companion’s address again.";
// A second tap on the same spot, this soon, was meant for the page that has just gone.
const DOUBLE_TAP = { milliseconds: 400, pixels: 24 };
const SLOW = 300; // milliseconds; to show waiting any sooner would only add to it
const WIDE = matchMedia("(min-width: 64em)"); // where book.css shows the facing page
const [ROOM_TO_WRITE, ROOM_TO_CHOOSE, BREATH] = [110, 60, 8]; // pixels

/** How the page's address is read, changed and loaded. The game inside a browser has its own way. */
export const addressBar = {
  read: () => new URL(location.href),
  /** @type {(url: URL, replace: boolean) => void} */
  write: (url, replace) => history[replace ? "replaceState" : "pushState"](null, "", url),
  load: () => location.reload(),
};

let enhance = () => {};
let shown = address(location);
let sending = false;
let formsSent = 0;
let tap = { time: -Infinity, x: 0, y: 0 };
let lastSent = tap;

/** @param {() => void} afterChange */
export function takeOverForms(afterChange) {
  enhance = afterChange;
  document.addEventListener("click", ignoreSecondTap, true);
  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || !(form instanceof HTMLFormElement)) return;
    if (form.method !== "post" || "wholePage" in form.dataset) return;
    event.preventDefault();
    lastSent = tap;
    if (!sending) void send(form, event.submitter);
  });
  WIDE.addEventListener("change", () => fetchVerso().catch(() => {}));
  addEventListener("popstate", () => address(addressBar.read()) !== shown && addressBar.load());
  addEventListener("pageshow", (event) => event.persisted && location.reload());
}

/** A narrow screen is sent no facing page with its moves. A tablet that is turned needs it. */
async function fetchVerso() {
  const lacking = document.querySelector("[data-left-out]");
  if (!lacking || !WIDE.matches) return;
  const page = await pageOf(await fetch(shown));
  if (lacking.isConnected) swap("#verso > .leaf", page);
}

/** @param {MouseEvent} event */
function ignoreSecondTap(event) {
  if (!event.detail) return;
  tap = { time: event.timeStamp, x: event.clientX, y: event.clientY };
  const near = Math.hypot(tap.x - lastSent.x, tap.y - lastSent.y) < DOUBLE_TAP.pixels;
  if (near && tap.time - lastSent.time < DOUBLE_TAP.milliseconds) {
    event.preventDefault();
    event.stopPropagation();
  }
}

/**
 * Post a form as the browser would.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 * @param {RequestInit} how
 */
export function post(form, button, how = { signal: AbortSignal.timeout(20_000) }) {
  const data = new FormData(form);
  if (button instanceof HTMLButtonElement && button.name) data.append(button.name, button.value);
  const fields = [...data].flatMap(([name, value]) =>
    value instanceof File ? [] : [[name, value]],
  );
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  const body = hasFile(form) ? data : new URLSearchParams(fields);
  return fetch(url, { ...how, method: "POST", body });
}

/** @param {Response} response */
export async function pageOf(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function send(form, button) {
  const fields = all(form, "textarea", HTMLTextAreaElement);
  /** @param {boolean} busy */
  const hold = (busy) => {
    sending = busy;
    form.setAttribute("aria-busy", String(busy));
    for (const field of fields) field.readOnly = busy;
  };
  const Prefer = `return=representation${WIDE.matches ? "" : ", no-verso"}`;
  const asked = post(form, button, { headers: { Prefer } });
  hold(true);
  for (const motion of document.getAnimations()) motion.cancel();
  formsSent += 1;
  const number = formsSent;
  const isLatest = () => number === formsSent;
  const release = () => {
    form.classList.remove("slow");
    hold(false);
  };
  const watching = new AbortController();
  let typedSince = false;
  const slow = setTimeout(() => form.classList.add("slow"), SLOW);
  // The request is not given up, since the server may yet carry it out. The player may write on.
  const impatient = setTimeout(() => {
    if (hasFile(form)) return; // it may only be large
    release();
    warn(UNANSWERED);
    form.addEventListener("input", () => (typedSince = true), { signal: watching.signal });
  }, PATIENCE);
  try {
    const response = await asked;
    const ledTo = response.redirected ? response.url : response.headers.get("Content-Location");
    const page = await pageOf(response);
    if (!isLatest()) return;
    if (response.status >= 500 && !page.getElementById("page")) return unreachable(UNREACHED);
    reached();
    if (page.querySelector("[data-locked]") && !ledTo) return warn(SHUT_OUT);
    if (!page.getElementById("page")) return warn(page.body.textContent);
    if (response.status === TOO_LARGE) return warn(page.querySelector(".lead")?.textContent ?? "");
    if (typedSince) return ledTo ? warn(OVERTAKEN) : unwarn(UNANSWERED);
    warn("");
    if (ledTo) form.dispatchEvent(new Event("taken"));
    const stays = button instanceof HTMLButtonElement && "stay" in button.dataset;
    const stay = stays ? `[data-stay][value="${CSS.escape(button.value)}"]` : "";
    show(page, ledTo ?? addressBar.read().href, { stay });
  } catch {
    if (isLatest()) unreachable(UNREACHED);
  } finally {
    clearTimeout(slow);
    clearTimeout(impatient);
    watching.abort();
    if (isLatest()) release();
  }
}

/** @param {HTMLFormElement} form */
function hasFile(form) {
  return all(form, "[type=file]", HTMLInputElement).some((input) => input.files?.length);
}

/**
 * Put another page in the place of this one.
 * @param {Document} page
 * @param {string} url
 * @param {{ stay?: string, replace?: boolean }} how `stay` selects a control that keeps the focus.
 */
export function show(page, url, { stay = "", replace = false } = {}) {
  const next = new URL(url, addressBar.read());
  if (address(next) !== shown) addressBar.write(next, replace);
  shown = address(next);
  // A page that was parsed, and not loaded, has these as live elements.
  for (const part of page.querySelectorAll("noscript")) part.remove();
  const cards = cardPlaces();
  const folds = all(document, "#page details", HTMLDetailsElement).map((fold) => fold.open);
  document.title = page.title;
  one(document, "#book", HTMLElement).className = `${page.getElementById("book")?.className} moved`;
  const night = one(document, "#night", HTMLLinkElement);
  const when = page.getElementById("night")?.getAttribute("media") ?? "";
  if (night.media !== when) night.media = when; // to set it is to style everything again
  for (const part of ["#head", "#page", "#verso > .leaf"]) swap(part, page);
  for (const [at, fold] of all(document, "#page details", HTMLDetailsElement).entries()) {
    if (stay) fold.open = folds[at] ?? false;
  }
  enhance();
  document.dispatchEvent(new Event("shown"));
  settle(stay);
  flyCards(cards);
  fetchVerso().catch(() => {});
}

/**
 * Pictures that are already on the screen are kept, so that they neither flicker nor load again.
 * @param {string} part
 * @param {Document} page
 */
function swap(part, page) {
  const [old, next] = [one(document, part, HTMLElement), page.querySelector(part)];
  if (!next || (part !== "#page" && old.isEqualNode(next))) return;
  const loaded = all(old, ":not(picture) > img", HTMLImageElement).filter(
    (image) => image.naturalWidth,
  );
  for (const image of next.querySelectorAll("img")) {
    const at = loaded.findIndex((each) => each.isEqualNode(image));
    if (at >= 0) image.replaceWith(...loaded.splice(at, 1));
  }
  old.replaceChildren(...next.childNodes);
}

/** On a page that was loaded whole, bring the editor into sight as a move would. */
export async function arrive() {
  const page = one(document, "#page", HTMLElement);
  if (!page.querySelector(".editor")) return;
  await document.fonts.ready;
  if (page.querySelector(":focus, .notice") || shortfall(page) <= 0) return;
  scrollTo(0, 0); // a reload keeps its place only if the editor can be seen from there
  makeRoom(page);
}

/**
 * Bring the eye, the focus and a screen reader to what is new.
 * @param {string} stay
 */
function settle(stay) {
  const page = one(document, "#page", HTMLElement);
  const wrong = page.querySelector(".error");
  const sought = wrong ?? page.querySelector("[data-sought]");
  const atKeyboard = matchMedia("(pointer: fine)").matches;
  const [focus] = [
    ...all(page, "[aria-invalid]", HTMLElement),
    ...(atKeyboard
      ? all(page, ".editor:last-of-type, .decision > .answer:first-of-type textarea", HTMLElement)
      : []),
    ...all(page, stay || "[data-focus]", HTMLElement),
  ];
  if (sought) sought.scrollIntoView({ block: wrong ? "center" : "nearest" });
  else if (!stay) {
    page.style.minHeight = "";
    scrollTo(0, 0);
    if (!page.querySelector(".notice")) makeRoom(page);
  }
  (focus ?? page).focus({ preventScroll: true });
  if (focus instanceof HTMLTextAreaElement) {
    focus.setSelectionRange(focus.matches(".editor") ? focus.value.length : 0, focus.value.length);
  }
  const news = all(
    page,
    focus?.matches(".editor") ? "[data-say]" : "[data-say], #question",
    HTMLElement,
  );
  say(news.map((each) => each.textContent).join(" "));
}

/**
 * Scroll until the prompt, and a few lines in which to answer it, are in sight.
 * It stops between two things, so that the menu cuts through neither.
 * @param {HTMLElement} page
 */
function makeRoom(page) {
  /** @param {string} selector */
  const box = (selector) => page.querySelector(selector)?.getBoundingClientRect();
  const [asking, hidden, foot] = [box(".asking"), shortfall(page), footOf(page)];
  if (!asking || hidden <= 0 || box(".go-on")) return;
  const head = one(document, "#head", HTMLElement);
  const edge = (getComputedStyle(head).position === "sticky" ? head.offsetHeight : 0) + BREATH;
  const made = box(".ceremony:not(.finishing)"); // never passed by, however long the prompt
  const fitting = asking.bottom < foot && box(".ceremony, .new-act, .duel:has(.rolled)");
  const isBack = box(".earlier .kicker"); // the result was read on an earlier night
  // Nor is a result passed by, unless it is only a card that was seen on the page before.
  const result =
    !isBack && box(".reckoning:has(~ .happened), .happened:has(.gloss, .turns, .grown)");
  const last = made || fitting || result || asking;
  const tops = [...page.children].map((each) => each.getBoundingClientRect().top);
  const top = Math.min(last.top, ...tops.filter((each) => each - edge >= hidden)) - edge;
  page.style.minHeight = `${top + innerHeight - page.offsetTop}px`;
  scrollTo(0, top);
}

/**
 * How far the page must scroll to leave room for an answer below the prompt.
 * @param {HTMLElement} page
 */
function shortfall(page) {
  const editor = page.querySelector(".editor")?.getBoundingClientRect();
  const asking = page.querySelector(".asking")?.getBoundingClientRect();
  const needed = editor ? editor.top + ROOM_TO_WRITE : (asking?.bottom ?? 0) + ROOM_TO_CHOOSE;
  return needed - footOf(page);
}

/** @param {HTMLElement} page */
function footOf(page) {
  return Math.min(page.querySelector(".bar")?.getBoundingClientRect().top ?? Infinity, innerHeight);
}

function cardPlaces() {
  const cards = all(document, "#page .turned[data-card]", HTMLElement);
  return new Map(cards.map((card) => [card.dataset.card, card.getBoundingClientRect()]));
}

/**
 * A card that was on the table goes from there to its new place.
 * @param {Map<string | undefined, DOMRect>} before
 */
function flyCards(before) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  for (const card of all(document, "#page :is(.arrives, .turned:not(.turns))", HTMLElement)) {
    const [from, to] = [before.get(card.dataset.card), card.getBoundingClientRect()];
    if (!from || !to.width) continue;
    const x = from.x + from.width / 2 - to.x - to.width / 2;
    const y = from.y + from.height / 2 - to.y - to.height / 2;
    const start = `translate(${x}px, ${y}px) scale(${from.width / to.width})`;
    card.animate(
      { transform: [start, "none"] },
      { duration: 450, easing: "cubic-bezier(.3, 0, .2, 1)" },
    );
  }
}

/** @param {URL | Location} url */
function address(url) {
  return url.pathname + url.search;
}
