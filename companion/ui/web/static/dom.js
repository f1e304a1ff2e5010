// Small helpers for finding things in the page, and for talking to the player.

/**
 * The element that a page is known to have.
 * @template {Element} T
 * @param {ParentNode} within
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
export function one(within, selector, kind) {
  const found = within.querySelector(selector);
  if (!(found instanceof kind)) throw new Error(`The page has no ${selector}`);
  return found;
}

/**
 * @template {Element} T
 * @param {ParentNode} within
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T[]}
 */
export function all(within, selector, kind) {
  return [...within.querySelectorAll(selector)].flatMap((each) =>
    each instanceof kind ? [each] : [],
  );
}

/**
 * The form in which an element stands.
 * @param {Element} element
 */
export function formOf(element) {
  const form = element.closest("form");
  if (!form) throw new Error("The element is in no form");
  return form;
}

/**
 * Change a field as if the player had, so that its draft is kept.
 * @param {HTMLTextAreaElement | HTMLInputElement} field
 * @param {string} text
 */
export function fill(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Say something to a screen reader.
 * @param {string} text
 */
export function say(text) {
  one(document, "#said", HTMLElement).textContent = text;
}

/**
 * Show the banner that tells of a lost connection; with no text, take it down.
 * @param {string} text
 */
export function warn(text) {
  const banner = one(document, "#offline", HTMLElement);
  if (banner.textContent !== text) banner.textContent = text;
  banner.hidden = !text;
}

/**
 * Take the banner down, if this is what it says.
 * @param {string} text
 */
export function unwarn(text) {
  if (one(document, "#offline", HTMLElement).textContent === text) warn("");
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * One of the browser's storages, which may be full or switched off.
 * @param {() => Storage} storage
 */
function storeIn(storage) {
  return {
    /** @param {string} key */
    get(key) {
      try {
        return JSON.parse(storage().getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /**
     * Whether the value was kept. `null` removes the key.
     * @param {string} key
     * @param {unknown} value
     */
    set(key, value) {
      try {
        if (value === null) storage().removeItem(key);
        else storage().setItem(key, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
    /** @param {string} prefix */
    keys(prefix) {
      try {
        return Object.keys(storage()).filter((key) => key.startsWith(prefix));
      } catch {
        return [];
      }
    },
  };
}

export const store = storeIn(() => localStorage);
/** What lasts through a reload, but goes with the tab. */
export const tabStore = storeIn(() => sessionStorage);
