// Show the book's real pages beside its form, open at whatever the player is working on.

import { all, one } from "./dom.js";

const AFTER_TYPING = 250; // milliseconds without a key, before the pages are set again

/**
 * @typedef {object} Pages
 * @property {string} version
 * @property {number} count
 * @property {Record<string, number>} places The page on which each part of the book begins.
 * @property {string[]} warnings
 * @property {string} [error] If there is one, there is nothing else.
 */

/**
 * @param {HTMLFormElement} form
 * @param {() => string} body The form as it would be sent.
 * @param {AbortSignal} signal
 */
export function previewing(form, body, signal) {
  const preview = document.getElementById("preview");
  if (!preview) return;
  const url = form.getAttribute("action");
  const sheet = one(preview, "button.sheet", HTMLButtonElement);
  const image = one(sheet, "img", HTMLImageElement);
  const slider = one(preview, "[type=range]", HTMLInputElement);
  const where = one(preview, "[data-where]", HTMLElement);

  /** @type {Pages | null} */
  let pages = null;
  /** @type {Element | null} The field that the preview follows, until a page is turned by hand. */
  let followed = null;
  let [page, timer, setting, stale] = [1, 0, false, false];

  /** @param {number} wanted */
  const turnTo = (wanted) => {
    if (!pages) return;
    page = Math.min(Math.max(wanted, 1), pages.count);
    [slider.max, slider.value] = [String(pages.count), String(page)];
    where.textContent = `Page ${page} of ${pages.count}`;
    const address = `${url}/page?version=${pages.version}&page=${page}`;
    if (image.getAttribute("src") !== address) image.src = address;
    else settled();
  };
  const settled = () => preview.setAttribute("aria-busy", String(setting || timer !== 0));
  const follow = () => turnTo((pages && followed && pageOf(followed, pages)) || page);

  const set = async () => {
    timer = 0;
    stale = true;
    if (setting) return;
    setting = true;
    while (stale && !signal.aborted) {
      stale = false;
      const reply = await ask(`${url}/preview`, body(), signal);
      if (signal.aborted) return;
      tell(form, reply?.error ? [reply.error] : (reply?.warnings ?? []));
      pages = reply?.error ? null : reply;
      if (pages) follow();
      else where.textContent = reply?.error ?? "The pages cannot be set just now.";
    }
    setting = false;
    if (!pages || image.complete) settled();
  };

  form.addEventListener("input", ({ target }) => {
    const isTyped = target instanceof HTMLElement && target.matches("textarea, [type=text]");
    followed = target instanceof Element ? target : null;
    preview.setAttribute("aria-busy", "true");
    clearTimeout(timer);
    timer = setTimeout(set, isTyped ? AFTER_TYPING : 0);
  });
  for (const type of ["focusin", "click"]) {
    form.addEventListener(type, ({ target }) => {
      if (!(target instanceof Element) || !target.closest("[data-place]")) return;
      followed = target;
      follow();
    });
  }
  /** @param {number} wanted */
  const byHand = (wanted) => {
    followed = null;
    turnTo(wanted);
  };
  for (const button of all(preview, "[data-turn]", HTMLElement)) {
    button.addEventListener("click", () => byHand(page + Number(button.dataset.turn)), { signal });
  }
  slider.addEventListener("change", () => byHand(slider.valueAsNumber), { signal });
  sheet.addEventListener(
    "click",
    () => sheet.setAttribute("aria-pressed", String(sheet.getAttribute("aria-pressed") !== "true")),
    { signal },
  );
  image.addEventListener(
    "load",
    () => {
      image.hidden = false;
      preview.style.setProperty("--shape", String(image.naturalWidth / image.naturalHeight));
      settled();
    },
    { signal },
  );
  // Another tab has set other pages since, or the companion has been started again.
  let retried = "";
  image.addEventListener(
    "error",
    () => {
      if (retried !== image.src && !setting) void set();
      retried = image.src;
    },
    { signal },
  );
  addEventListener("online", set, { signal });
  void set();
}

/**
 * @param {string} url
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {Promise<Pages | null>}
 */
async function ask(url, body, signal) {
  try {
    const response = await fetch(url, { method: "POST", body: new URLSearchParams(body), signal });
    return await response.json();
  } catch {
    return null;
  }
}

/**
 * The page of the part that a field is for. An entry that is left out has none, so it gives that
 * of the entry before it, or of its night.
 * @param {Element} field
 * @param {Pages} pages
 */
function pageOf(field, pages) {
  let part = field.closest("[data-place]");
  while (part instanceof HTMLElement) {
    const place = part.dataset.place ?? "";
    if (place === "cover") return 1;
    if (pages.places[place]) return pages.places[place];
    const before = part.matches(".listed") ? part.previousElementSibling : null;
    part = before?.matches(".listed") ? before : (part.parentElement?.closest(".night") ?? null);
  }
  return 0;
}

/**
 * @param {HTMLFormElement} form
 * @param {string[]} warnings
 */
function tell(form, warnings) {
  const shown = form.querySelector(".error")?.textContent;
  const notices = warnings
    .filter((each) => each !== shown)
    .map((each) =>
      Object.assign(document.createElement("p"), { className: "notice", textContent: each }),
    );
  one(form, "[data-warnings]", HTMLElement).replaceChildren(...notices);
}
