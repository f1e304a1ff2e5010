// Save the choices on the page “Make the book” as they are made, and keep its preview up to date.

import { autosave } from "./autosave.js";
import { previewing } from "./book_preview.js";
import { all, one, store } from "./dom.js";
import { addressBar, SHUT_OUT } from "./navigation.js";

const THIS_TAB = Math.random().toString(36).slice(2);
const SAYS = {
  saved: "Saved",
  offline:
    "The companion cannot be reached. Your changes are kept in this browser, and saved when it is back.",
  unkept:
    "The companion cannot be reached, and this browser keeps nothing. Leave this page open, or copy your words.",
};

/**
 * @param {HTMLElement} form
 * @param {AbortSignal} signal
 */
export function editingBook(form, signal) {
  if (!(form instanceof HTMLFormElement)) return;
  const url = form.getAttribute("action") ?? "";
  const seen = one(form, "[name=seen]", HTMLInputElement);
  const prefix = `book:${url}:`;
  const key = prefix + THIS_TAB;

  const whole = () =>
    new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
  const choices = () => {
    const fields = whole();
    for (const name of ["once", "seen"]) fields.delete(name);
    return fields.toString();
  };
  const body = () => `${choices()}&${new URLSearchParams({ seen: seen.value })}`;

  // A form that was refused, or typed in before this script came, has changes to save.
  let onDisk = form.querySelector(".error") || isTouched(form) ? "" : choices();
  const saver = autosave(form, signal, {
    says: SAYS,
    unsaved: () => choices() !== onDisk,
    async send() {
      const sent = choices();
      const reply = await save(url, body());
      const arrived = () => {
        [onDisk, seen.value] = [sent, reply.seen ?? ""];
        store.set(key, choices() === onDisk ? null : body());
      };
      return { error: reply.error, arrived };
    },
  });
  const changed = () => {
    const same = choices() === onDisk && !saver.isSaving();
    saver.changed(store.set(key, same ? null : body()));
    if (same) saver.tell(SAYS.saved);
  };
  form.addEventListener("input", changed);
  if (choices() !== onDisk) changed();
  form.addEventListener("taken", () => store.set(key, null));
  form.addEventListener("keydown", (event) => {
    const inField = event.target instanceof HTMLInputElement;
    if (event.key === "Enter" && inField && !event.isComposing) event.preventDefault();
  });

  void sendLeftovers(
    url,
    store.keys(prefix).filter((each) => each !== key),
    signal,
  );
  previewing(form, body, signal);
}

/** @param {HTMLFormElement} form */
function isTouched(form) {
  const inputs = all(form, "input", HTMLInputElement);
  const typedIn = [...inputs, ...all(form, "textarea", HTMLTextAreaElement)];
  return (
    inputs.some((each) => each.checked !== each.defaultChecked) ||
    typedIn.some((each) => each.value !== each.defaultValue)
  );
}

/**
 * @param {string} url
 * @param {string} body
 * @returns {Promise<{ seen?: string, error?: string }>}
 */
async function save(url, body) {
  const response = await fetch(`${url}/choices`, {
    method: "POST",
    body: new URLSearchParams(body),
    keepalive: body.length < 30_000, // browsers refuse more for a closing page
  });
  if (response.status === 403) return { error: SHUT_OUT };
  if (response.status === 413)
    return { error: "That is too long to be saved. Copy some of it elsewhere." };
  return response.json();
}

/**
 * Send what was changed on pages that closed before the server had it, and then show it.
 * @param {string} url
 * @param {string[]} keys
 * @param {AbortSignal} signal
 */
async function sendLeftovers(url, keys, signal) {
  let arrived = false;
  for (const key of keys) {
    const left = store.get(key);
    const reply = left ? await save(url, left).catch(() => null) : null;
    if (reply?.seen && store.get(key) === left) arrived = store.set(key, null);
  }
  if (arrived && !signal.aborted) addressBar.load();
}
