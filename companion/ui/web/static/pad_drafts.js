// Keep a half-made drawing: in the browser after each stroke, until the server has it on the disk.

import { one, store, warn } from "./dom.js";
import { SHUT_OUT } from "./navigation.js";

/**
 * @import { Drawing } from "./pad_strokes.js"
 * @typedef {object} Draft
 * @property {string[]} names Its own, and then those of the drafts from which it grew.
 * @property {Drawing} drawing
 * @property {number} [time]
 */

const SAVE_AFTER = 600;
const RETRY_AFTER = 1500;
const OFFLINE =
  "The companion cannot be reached. Draw on: your strokes are kept in this browser, and saved when it is back.";
const UNKEPT =
  "The companion cannot be reached, and this browser keeps nothing. Leave this page open.";

/**
 * Gives the drawing that was left half made, if any, and a function to call with each change.
 * @param {HTMLFormElement} form
 * @param {Draft | null} onDisk
 * @param {AbortSignal} signal
 */
export function keepingDrafts(form, onDisk, signal) {
  const url = `${form.getAttribute("action")}/draft`;
  const [prefix, pad] = [`drawing:${url}:`, Math.random().toString(36).slice(2)];
  const status = one(form, "[data-status]", HTMLElement);
  const names = one(form, "[name=drafts]", HTMLInputElement);
  const [left] = store
    .keys(prefix)
    .map((key) => ({ key, draft: /** @type {Draft | null} */ (store.get(key)) }))
    .sort((a, b) => (b.draft?.time ?? 0) - (a.draft?.time ?? 0));
  const found = left?.draft ?? onDisk;
  /** @type {Draft | null} */
  let unsent = null;
  let [count, timer, kept, saving] = [0, 0, true, false];
  names.value = found?.names.join(" ") ?? "";

  /** @param {string} text */
  const tell = (text) => {
    status.textContent = text;
    status.classList.toggle("unsaved", text === "Not saved");
  };
  /** @param {number} milliseconds */
  const later = (milliseconds) => {
    if (timer) return;
    timer = setTimeout(() => {
      timer = 0;
      if (form.getAttribute("aria-busy") === "true") later(milliseconds);
      else void flush();
    }, milliseconds);
  };
  const flush = async () => {
    const draft = unsent;
    if (!draft || saving || signal.aborted) return;
    saving = true;
    const fault = await send(url, draft).catch(() => (kept ? OFFLINE : UNKEPT));
    saving = false;
    if (signal.aborted) return;
    if (!fault && unsent === draft) {
      unsent = null;
      store.set(prefix + pad, null);
    }
    warn(fault);
    tell(fault ? "Not saved" : unsent ? "Saving…" : "Draft saved");
    if (unsent) later(fault ? RETRY_AFTER : SAVE_AFTER);
  };
  /** @param {Drawing} drawing */
  const changed = (drawing) => {
    unsent = { names: [`${pad}-${++count}`, ...(found?.names ?? [])], drawing, time: Date.now() };
    names.value = unsent.names.join(" ");
    kept = store.set(prefix + pad, unsent);
    if (status.textContent !== "Not saved") tell("Saving…");
    later(SAVE_AFTER);
  };

  form.addEventListener("taken", () => {
    unsent = null;
    store.set(prefix + pad, null);
  });
  document.addEventListener("visibilitychange", flush, { signal });
  addEventListener("beforeunload", (event) => unsent && !kept && event.preventDefault(), {
    signal,
  });
  if (left?.draft) {
    changed(left.draft.drawing);
    if (kept) store.set(left.key, null);
  } else if (found) tell("Your draft is back");
  return { halfMade: found?.drawing, changed };
}

/**
 * Gives what went wrong, or nothing.
 * @param {string} url
 * @param {Draft} draft
 * @returns {Promise<string>}
 */
async function send(url, { names, drawing }) {
  const body = new URLSearchParams({ drafts: names.join(" "), drawing: JSON.stringify(drawing) });
  const response = await fetch(url, { method: "POST", body, signal: AbortSignal.timeout(10_000) });
  return response.status === 403 ? SHUT_OUT : ((await response.json()).error ?? "");
}
