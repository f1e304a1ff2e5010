// Keep a half-made drawing: in the browser after each stroke, until the server has it on the disk.

import { autosave } from "./autosave.js";
import { one, store } from "./dom.js";
import { SHUT_OUT } from "./navigation.js";

/**
 * @import { Drawing } from "./pad_strokes.js"
 * @typedef {object} Draft
 * @property {string[]} names Its own, and then those of the drafts from which it grew.
 * @property {Drawing} drawing
 * @property {number} [time]
 */

const SAYS = {
  saved: "Draft saved",
  offline:
    "The companion cannot be reached. Draw on: your strokes are kept in this browser, and saved when it is back.",
  unkept: "The companion cannot be reached, and this browser keeps nothing. Leave this page open.",
};

/**
 * Gives the drawing that was left half made, if any, and a function to call with each change.
 * @param {HTMLFormElement} form
 * @param {Draft | null} onDisk
 * @param {AbortSignal} signal
 */
export function keepingDrafts(form, onDisk, signal) {
  const url = `${form.getAttribute("action")}/draft`;
  const [prefix, pad] = [`drawing:${url}:`, Math.random().toString(36).slice(2)];
  const names = one(form, "[name=drafts]", HTMLInputElement);
  const [left] = store
    .keys(prefix)
    .map((key) => ({ key, draft: /** @type {Draft | null} */ (store.get(key)) }))
    .sort((a, b) => (b.draft?.time ?? 0) - (a.draft?.time ?? 0));
  const found = left?.draft ?? onDisk;
  /** @type {Draft | null} */
  let unsent = null;
  let count = 0;
  names.value = found?.names.join(" ") ?? "";

  const forget = () => {
    unsent = null;
    store.set(prefix + pad, null);
  };
  const saver = autosave(form, signal, {
    says: SAYS,
    unsaved: () => unsent !== null,
    async send() {
      const draft = unsent;
      const error = draft ? await save(url, draft) : "";
      return { error, arrived: () => unsent === draft && forget() };
    },
  });
  /**
   * Gives whether the browser has kept it.
   * @param {Drawing} drawing
   */
  const changed = (drawing) => {
    unsent = { names: [`${pad}-${++count}`, ...(found?.names ?? [])], drawing, time: Date.now() };
    names.value = unsent.names.join(" ");
    const kept = store.set(prefix + pad, unsent);
    saver.changed(kept);
    return kept;
  };

  form.addEventListener("taken", forget);
  if (left?.draft) {
    if (changed(left.draft.drawing)) store.set(left.key, null);
  } else if (found) saver.tell("Your draft is back");
  return { halfMade: found?.drawing, changed };
}

/**
 * Gives what went wrong, or nothing.
 * @param {string} url
 * @param {Draft} draft
 * @returns {Promise<string>}
 */
async function save(url, { names, drawing }) {
  const body = new URLSearchParams({ drafts: names.join(" "), drawing: JSON.stringify(drawing) });
  const response = await fetch(url, { method: "POST", body, signal: AbortSignal.timeout(10_000) });
  return response.status === 403 ? SHUT_OUT : ((await response.json()).error ?? "");
}
