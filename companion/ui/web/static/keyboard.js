// Keep the writing in sight above a phone's keyboard. Some shrink the page, and iOS's covers it.

import { clearSpace, distance, reveal } from "./caret.js";
import { formOf, one } from "./dom.js";
import { caretField } from "./manuscript.js";

const SHORT_SCREEN = 560; // pixels: a phone on its side has no more, even with no keyboard
const LEAST_KEYBOARD = 150; // pixels: a browser's own bars, which come and go, are less
const root = document.documentElement;

let tallest = { width: 0, height: 0 }; // the most that has been in sight at this width

/** Tell the style sheets what part of the page is in sight. */
export function watchKeyboard() {
  const view = window.visualViewport;
  if (!view) return;
  const measure = () => {
    if (tallest.width !== innerWidth) tallest = { width: innerWidth, height: 0 };
    tallest.height = Math.max(tallest.height, innerHeight);
    const covering = view.scale < 1.1 && innerHeight - view.height > LEAST_KEYBOARD;
    const lengths = {
      "--view-top": view.offsetTop,
      "--view-height": view.height,
      "--covered": innerHeight - view.height,
    };
    for (const [name, pixels] of Object.entries(lengths)) {
      if (covering) root.style.setProperty(name, `${pixels}px`);
      else root.style.removeProperty(name);
    }
  };
  view.addEventListener("resize", measure);
  view.addEventListener("scroll", measure);
  measure();
}

/**
 * While a keyboard is up, the editor's form is all that is shown.
 * @param {HTMLElement} manuscript
 * @param {AbortSignal} signal
 */
export function aboveKeyboard(manuscript, signal) {
  const view = window.visualViewport;
  if (!view) return;
  /** @param {boolean} typing */
  const setTyping = (typing) => {
    const changed = typing !== root.matches(".typing");
    root.classList.toggle("typing", typing);
    if (changed) manuscript.dispatchEvent(new Event("shown"));
    if (changed || typing) reveal(caretField(manuscript));
  };
  const fit = () => {
    if (signal.aborted) return;
    const cramped = view.height < Math.max(SHORT_SCREEN, tallest.height - LEAST_KEYBOARD);
    const writing = root.matches(".typing") || manuscript.querySelector("textarea:focus") !== null;
    setTyping(cramped && writing && view.scale < 1.1 && matchMedia("(pointer: coarse)").matches);
  };
  view.addEventListener("resize", fit, { signal });
  manuscript.addEventListener("focusin", () => setTimeout(fit)); // once a tap has put the caret
  one(formOf(manuscript), "[data-lower]", HTMLElement).addEventListener("click", () => {
    caretField(manuscript).blur();
    setTyping(false);
  });
  signal.addEventListener("abort", () => root.classList.remove("typing"));
}

/**
 * When a keyboard comes up, a small field and its label stay clear of it, and of the bar.
 * @param {HTMLElement} field
 * @param {AbortSignal} signal
 */
export function inSight(field, signal) {
  const show = () => {
    if (!field.matches(":focus-within")) return;
    field.scrollIntoView({ block: "nearest" });
    scrollBy(0, distance(field.getBoundingClientRect(), clearSpace(field)));
  };
  window.visualViewport?.addEventListener("resize", show, { signal });
}
