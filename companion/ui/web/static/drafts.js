// Keep what is typed: in the browser at each keystroke, until the server has it on the disk.

import { autosave, SAVE_AFTER } from "./autosave.js";
import { all, formOf, one, pause, store } from "./dom.js";
import { setText, textOf } from "./manuscript.js";
import { SHUT_OUT } from "./navigation.js";

/**
 * @typedef {object} Unsaved
 * @property {string} url
 * @property {string} place
 * @property {string} name The field: `text` for prose, and `line` for a short answer.
 * @property {string} text
 * @property {string} replaces Its revision, as in revisions.py: `EDITOR:COUNT`, and what it grew from.
 * @property {number} time
 *
 * @typedef {object} Reply
 * @property {string} [error]
 * @property {boolean} [passed] The game has moved on from its place.
 * @property {boolean} [stray] So the text is kept apart, and the player has yet to hear of it.
 * @property {{ text: string, replaces: string }} [newer] The place's draft, if this came too late.
 */

const PREFIX = "draft:";
const SAYS = {
  offline:
    "The companion cannot be reached. Write on: your words are kept in this browser, and saved when it is back.",
  unkept:
    "The companion cannot be reached, and this browser keeps nothing. Leave this page open, or copy your words.",
};
const PASSED = "The game has moved on elsewhere. Your words are kept, under Left for later.";
const TOO_LONG = "That is over 4 MB, too long to be saved. Copy some of it elsewhere.";

/** The keys under which this page's own editors keep their texts. */
const ownKeys = new Set();

/**
 * @param {Unsaved} draft
 * @param {boolean} left Whether it was left behind by a page that has gone.
 * @returns {Promise<Reply>}
 */
async function save(draft, left) {
  const body = new URLSearchParams({
    place: draft.place,
    [draft.name]: draft.text,
    replaces: draft.replaces,
    left: left ? "yes" : "",
  });
  const bytes = body.toString().length;
  const response = await fetch(draft.url, {
    method: "POST",
    body,
    keepalive: bytes < 30_000, // browsers refuse more for a closing page
    signal: AbortSignal.timeout(5000 + Math.round(bytes / 100)),
  });
  if (response.status === 403) return { error: SHUT_OUT };
  return response.status === 413 ? { error: TOO_LONG } : response.json();
}

/**
 * An editor's name, its count of changes and what it grew from, which its form sends too.
 * @param {Element | null} input A short answer has none.
 */
function revisionIn(input) {
  const [own = "", ...rest] = (input?.getAttribute("value") ?? "").split(" ");
  const bytes = [...crypto.getRandomValues(new Uint8Array(6))];
  const editor = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("");
  // The name is this page's own, since a tab that is duplicated has the same form.
  let [count, from] = [0, [own, ...rest].join(" ").trim()];
  const written = () => `${editor}:${count} ${from}`;
  const show = () => input?.setAttribute("value", written());
  show();
  return {
    editor,
    written,
    count: () => count,
    /** Whether the server gave back a text that it could not keep. */
    refused: /:[1-9]/.test(own),
    changed() {
      count += 1;
      show();
    },
    /** @param {string} earlier */
    goOnFrom(earlier) {
      from = earlier;
      show();
    },
  };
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
  const url = field.dataset.draft ?? "";
  const revision = revisionIn(part.querySelector("[name=replaces]"));
  const manuscript = field.closest("[data-manuscript]");
  const editor = manuscript instanceof HTMLElement ? manuscript : field;
  const text = () => (editor === field ? field.value : textOf(editor));
  /** @param {string} other */
  const show = (other) => {
    if (editor === field) field.value = other;
    else setText(editor, other);
  };
  let onDisk = 0; // the count that the server has
  /** @type {Unsaved | null} What an earlier page left, while this one shows it unchanged. */
  let left = null;

  /** @returns {Unsaved} */
  const now = () => {
    const replaces = revision.written();
    return left ?? { url, place, name: field.name, text: text(), replaces, time: Date.now() };
  };
  const unsaved = () => left !== null || revision.count() !== onDisk;
  const saved = form.querySelector("[data-status]")?.getAttribute("data-status") ?? "";
  const saver = autosave(form, signal, {
    says: { ...SAYS, saved },
    unsaved,
    async send() {
      const [draft, count] = [now(), revision.count()];
      const reply = await save(draft, draft === left);
      const arrived = () => {
        if (draft === left && reply.newer) {
          show(reply.newer.text);
          revision.goOnFrom(reply.newer.replaces);
          if (reply.newer.text !== draft.text) editor.dispatchEvent(new Event("restored"));
        }
        if (draft.replaces.startsWith(revision.editor)) revision.goOnFrom(""); // all that is replaced
        [onDisk, left] = [count, null];
        store.set(key, unsaved() ? now() : null);
      };
      return { error: reply.error, notice: reply.passed ? PASSED : "", arrived };
    },
  });
  const typed = () => {
    left = null;
    revision.changed();
    saver.changed(store.set(key, now()));
  };
  editor.addEventListener("input", typed);
  form.addEventListener("taken", () => store.set(key, null));

  const fields = editor === field ? [field] : all(editor, "textarea", HTMLTextAreaElement);
  const typedEarly = fields.some((each) => each.value !== each.defaultValue); // before this loaded
  const [latest] = leftovers().filter(({ draft }) => draft.url === url && draft.place === place);
  if (typedEarly || revision.refused) typed();
  else if (latest) {
    left = latest.draft;
    if (left.text !== text()) show(left.text);
    revision.goOnFrom(left.replaces);
    const kept = store.set(key, left);
    if (kept) store.set(latest.key, null);
    saver.changed(kept);
  }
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
    const reply = await save(draft, true).catch(() => null);
    if (!reply || reply.error || store.get(key)?.time !== draft.time) continue;
    store.set(key, null);
    if (reply.stray) offer(draft.url.replace(/draft$/, "unsaved"));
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
