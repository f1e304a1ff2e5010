// Keep a half-made drawing: in the browser after each stroke, until the server has it on the disk.

import { autosave } from "./autosave.js";
import { one, store } from "./dom.js";
import { SHUT_OUT } from "./navigation.js";

/**
 * @import { Drawing } from "./pad_strokes.js"
 * @typedef {object} Draft
 * @property {string[]} names Each pad that it grew from, with that pad's count of its changes.
 * @property {Drawing} drawing
 * @property {string} [place]
 * @property {number} [time]
 */

const SAYS = {
  saved: "Draft saved",
  offline:
    "The companion cannot be reached. Draw on: your strokes are kept in this browser, and saved when it is back.",
  unkept: "The companion cannot be reached, and this browser keeps nothing. Leave this page open.",
};
const TOGETHER = "This drawing was also changed elsewhere. Both changes are kept.";

/**
 * Gives the drawing that was left half made, if any, and a function to call with each change.
 * @param {HTMLFormElement} form
 * @param {{ place: string, kept: Drawing, draft: Draft | null }} given
 * @param {(drawing: Drawing) => void} joined Called when strokes from elsewhere have been added.
 * @param {AbortSignal} signal
 */
export function keepingDraft(form, { place, kept, draft: onDisk }, joined, signal) {
  const url = `${form.getAttribute("action")}/draft`;
  const [prefix, pad] = [`drawing:${url}:`, Math.random().toString(36).slice(2)];
  const names = one(form, "[name=drafts]", HTMLInputElement);
  const [left] = store
    .keys(prefix)
    .map((key) => ({ key, draft: /** @type {Draft | null} */ (store.get(key)) }))
    .filter(({ draft }) => (draft?.place ?? place) === place)
    .sort((a, b) => (b.draft?.time ?? 0) - (a.draft?.time ?? 0));
  const found = left?.draft ?? onDisk;
  /** @type {Draft | null} */
  let unsent = null;
  let [count, grewFrom] = [0, found?.names ?? []];
  names.value = grewFrom.join(" ");

  const forget = () => {
    unsent = null;
    store.set(prefix + pad, null);
  };
  const saver = autosave(form, signal, {
    says: SAYS,
    unsaved: () => unsent !== null,
    async send() {
      const draft = unsent;
      const { error, together } = draft ? await save(url, draft) : {};
      const arrived = () => {
        if (unsent !== draft) return; // its next save is joined in the same way
        forget();
        if (!together) return;
        grewFrom = together.names.filter((name) => !name.startsWith(`${pad}-`));
        names.value = together.names.join(" ");
        joined(together.drawing);
      };
      return { error, notice: together && unsent === draft ? TOGETHER : "", arrived };
    },
  });
  /**
   * Gives whether the browser has kept it.
   * @param {Drawing} drawing
   */
  const changed = (drawing) => {
    unsent = { names: [`${pad}-${++count}`, ...grewFrom], drawing, place, time: Date.now() };
    names.value = unsent.names.join(" ");
    const stored = store.set(prefix + pad, unsent);
    saver.changed(stored);
    return stored;
  };

  form.addEventListener("taken", forget);
  const differs = JSON.stringify(found?.drawing ?? kept) !== JSON.stringify(kept);
  if (left?.draft) {
    if (changed(left.draft.drawing)) store.set(left.key, null);
  } else if (differs) saver.tell("Your draft is back");
  return { halfMade: differs ? found?.drawing : undefined, changed };
}

/**
 * @param {string} url
 * @param {Draft} draft
 * @returns {Promise<{ error?: string, together?: Draft | null }>}
 */
async function save(url, { names, drawing, place = "" }) {
  const body = new URLSearchParams({
    drawn_at: place,
    drafts: names.join(" "),
    drawing: JSON.stringify(drawing),
  });
  const response = await fetch(url, { method: "POST", body, signal: AbortSignal.timeout(10_000) });
  return response.status === 403 ? { error: SHUT_OUT } : response.json();
}
