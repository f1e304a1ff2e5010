// Keep what is typed: in the browser at each keystroke, until the server has it on the disk.

import { autosave, SAVE_AFTER } from "./autosave.js";
import { all, formOf, one, pause, store } from "./dom.js";
import { SHUT_OUT } from "./navigation.js";

/**
 * @typedef {object} Unsaved
 * @property {string} url
 * @property {string} place
 * @property {string} name The field: `text` for prose, and `line` for a short answer.
 * @property {string} text
 * @property {string} replaces The digest of the draft on the disk from which this grew.
 * @property {number} time
 */

const PREFIX = "draft:";
const SAYS = {
  offline:
    "The companion cannot be reached. Write on: your words are kept in this browser, and saved when it is back.",
  unkept:
    "The companion cannot be reached, and this browser keeps nothing. Leave this page open, or copy your words.",
};
const PASSED =
  "The game has moved on elsewhere. Your words are kept: finish, and you will be offered them.";

/** The keys under which this page's own editors keep their texts. */
const ownKeys = new Set();

/**
 * @param {Unsaved} draft
 * @returns {Promise<{ replaces?: string, passed?: boolean, error?: string }>}
 */
async function save(draft) {
  const body = new URLSearchParams({
    place: draft.place,
    [draft.name]: draft.text,
    replaces: draft.replaces,
  });
  const keepalive = body.toString().length < 30_000; // browsers refuse more for a closing page
  const response = await fetch(draft.url, {
    method: "POST",
    body,
    keepalive,
    signal: AbortSignal.timeout(5000),
  });
  if (response.status === 403) return { error: SHUT_OUT };
  if (response.status === 413)
    return { error: "That is too long to be saved. Copy some of it elsewhere." };
  return response.json();
}

/**
 * @param {HTMLElement} field
 * @param {AbortSignal} signal
 */
export function drafting(field, signal) {
  if (!(field instanceof HTMLTextAreaElement)) return;
  const form = formOf(field);
  const key = PREFIX + Math.random().toString(36).slice(2);
  ownKeys.add(key);
  signal.addEventListener("abort", () => ownKeys.delete(key));
  const part = field.closest("[data-part]") ?? form;
  const place = one(part, "[name=place], [name=line_place]", HTMLInputElement).value;
  const replaces = part.querySelector("[name=replaces]");
  const url = field.dataset.draft ?? "";
  const pictures = all(part, "[name=attached]", HTMLInputElement);
  const whole = () => field.value + linesOf(pictures.filter((each) => each.checked));
  let onDisk = field.defaultValue + linesOf(pictures);

  /** @returns {Unsaved} */
  const now = () => {
    const from = replaces?.getAttribute("value") ?? "";
    return { url, place, name: field.name, text: whole(), replaces: from, time: Date.now() };
  };
  const saved = form.querySelector("[data-status]")?.getAttribute("data-status") ?? "";
  const saver = autosave(form, signal, {
    says: { ...SAYS, saved },
    unsaved: () => whole() !== onDisk,
    async send() {
      const draft = now();
      const reply = await save(draft);
      const arrived = () => {
        onDisk = draft.text;
        replaces?.setAttribute("value", reply.replaces ?? "");
        store.set(key, whole() === onDisk ? null : now());
      };
      return { error: reply.error, notice: reply.passed ? PASSED : "", arrived };
    },
  });
  const typed = () => {
    const same = whole() === onDisk && !saver.isSaving();
    saver.changed(store.set(key, same ? null : now()));
    if (same) saver.tell(now().replaces ? saved : "");
  };

  for (const each of [field, ...pictures]) each.addEventListener("input", typed);
  form.addEventListener("taken", () => store.set(key, null));

  const [left] = leftovers().filter(({ draft }) => draft.url === url && draft.place === place);
  if (left && field.value === field.defaultValue) {
    if (left.draft.text !== whole()) replaces?.setAttribute("value", left.draft.replaces);
    let words = left.draft.text;
    for (const picture of [...pictures].reverse()) {
      picture.checked = words.endsWith(linesOf([picture]));
      if (picture.checked) words = words.slice(0, -linesOf([picture]).length);
    }
    field.value = words;
    store.set(left.key, null);
  }
  if (whole() !== onDisk) typed(); // or it was typed before this script had loaded
}

/**
 * What follows an entry's words for the pictures below its editor, as in attached.py.
 * @param {HTMLInputElement[]} pictures
 */
function linesOf(pictures) {
  return pictures.map((each) => `\n\n![](${each.value})`).join("");
}

/** Text that other pages left in the browser, the latest first. */
function leftovers() {
  const keys = store.keys(PREFIX).filter((key) => !ownKeys.has(key));
  const found = keys.map((key) => ({ key, draft: /** @type {Unsaved} */ (store.get(key)) }));
  return found.filter(({ draft }) => draft).sort((a, b) => b.draft.time - a.draft.time);
}

/**
 * Send what was typed on pages that closed before the server had it.
 * @param {AbortSignal} signal
 */
export async function sendLeftovers(signal) {
  for (const { key, draft } of leftovers()) {
    await pause(Math.max(0, draft.time + 2 * SAVE_AFTER - Date.now())); // its page may be open still
    if (signal.aborted || store.get(key)?.time !== draft.time) continue;
    const reply = await save(draft).catch(() => null);
    if (!reply?.replaces || store.get(key)?.time !== draft.time) continue;
    store.set(key, null);
    if (reply.passed && draft.name === "text") offer(draft.url.replace(/draft$/, "unsaved"));
  }
}

/** @param {string} url */
function offer(url) {
  const page = one(document, "#page", HTMLElement);
  if (page.querySelector(".stray")) return;
  const notice = Object.assign(document.createElement("p"), { className: "notice stray" });
  const link = Object.assign(document.createElement("a"), { href: url, textContent: "See it" });
  notice.append("This browser held writing for a prompt that has passed. It is kept. ", link, ".");
  page.prepend(notice);
}

/**
 * Keep the lines that are changed in a form, such as a new wizard's, until the form is taken.
 * @param {HTMLElement} form
 */
export function remembering(form) {
  const key = `form:${form.dataset.remember}`;
  const fields = [
    ...all(form, "input[type=text]", HTMLInputElement),
    ...all(form, "textarea", HTMLTextAreaElement),
  ];
  /** @type {Record<string, string>} */
  const changed = store.get(key) ?? {};
  for (const field of fields) {
    const text = changed[field.name];
    if (text && text !== field.value) {
      field.value = text;
      field.closest("details")?.setAttribute("open", "");
    }
    field.addEventListener("input", () =>
      store.set(key, Object.assign(changed, { [field.name]: field.value })),
    );
  }
  form.addEventListener("taken", () => store.set(key, null));
}
