// Send a form's unsaved work to the server soon after it changes, and again until it arrives.

import { reached, unreachable } from "./connection.js";
import { unwarn, warn } from "./dom.js";

export const SAVE_AFTER = 600;
const RETRY_AFTER = 1500;

/**
 * @typedef {object} Sent
 * @property {string} [error]
 * @property {string} [notice] What to say though it was saved.
 * @property {() => void} [arrived] Called if there was no error and the form is still in use.
 *
 * @typedef {object} Work
 * @property {() => boolean} unsaved
 * @property {() => Promise<Sent>} send
 * @property {{ saved: string, offline: string, unkept: string }} says `unkept` is for a browser
 *   that is offline and stores nothing.
 */

/**
 * @param {HTMLFormElement} form
 * @param {AbortSignal} signal
 * @param {Work} work
 */
export function autosave(form, signal, { unsaved, send, says }) {
  const status = form.querySelector("[data-status]");
  let [timer, kept, saving, taken, warning] = [0, true, false, false, ""];

  /** @param {string} text */
  const tell = (text) => {
    if (!status) return;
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
    if (saving || taken || signal.aborted || !unsaved()) return;
    saving = true;
    const sent = await send().catch(() => null);
    saving = false;
    if (signal.aborted || taken) return;
    const failed = !sent || Boolean(sent.error);
    if (!failed) sent.arrived?.();
    if (sent) reached();
    else unreachable(kept ? says.offline : says.unkept);
    const next = sent?.error || sent?.notice || "";
    if (next) warn(next);
    else unwarn(warning);
    warning = next;
    tell(failed ? "Not saved" : unsaved() ? "Saving…" : says.saved);
    later(failed ? RETRY_AFTER : SAVE_AFTER);
  };

  form.addEventListener("taken", () => {
    taken = true;
  });
  document.addEventListener("visibilitychange", flush, { signal });
  addEventListener("pagehide", flush, { signal });
  addEventListener("online", flush, { signal });
  addEventListener(
    "beforeunload",
    (event) => !(kept || taken) && unsaved() && event.preventDefault(),
    { signal },
  );

  return {
    tell,
    isSaving: () => saving,
    /** @param {boolean} inBrowser Whether the browser's storage took the change. */
    changed(inBrowser) {
      kept = inBrowser;
      if (status?.textContent !== "Not saved") tell("Saving…");
      later(SAVE_AFTER);
    },
  };
}
