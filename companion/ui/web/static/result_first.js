// Let a throw of the dice have a small screen to itself, until the player goes on to what follows.

import { all, one } from "./dom.js";

const ROOM_TO_ANSWER = 220; // pixels under a question

/**
 * Hide all that follows a result, if the two do not fit in the window together.
 * @param {HTMLElement} first The first thing that follows it. Its `data-after-result` is the label
 *   of the button that goes on, and with `data-always` it waits even where there is room.
 */
export function resultFirst(first) {
  const page = one(document, "#page", HTMLElement);
  const asking = page.querySelector(".asking")?.getBoundingClientRect();
  const begun = all(page, "textarea", HTMLTextAreaElement).some((field) => field.value);
  if (!asking || begun || page.querySelector(".error")) return;
  const fit = asking.bottom + scrollY + ROOM_TO_ANSWER <= innerHeight;
  if (fit && !("always" in first.dataset)) return;
  const parts = all(page, ":scope > *", HTMLElement);
  const later = parts.slice(parts.findIndex((part) => part.contains(first)));
  const bar = Object.assign(document.createElement("div"), { className: "bar go-on" });
  const button = Object.assign(document.createElement("button"), {
    className: "primary",
    textContent: first.dataset.afterResult,
  });
  for (const part of later) part.hidden = true;
  bar.append(button);
  page.append(bar);
  requestAnimationFrame(() => button.focus({ preventScroll: true }));

  button.addEventListener("click", () => {
    bar.remove();
    for (const part of later) part.hidden = false;
    // The page is made long enough for what follows to stand at the top.
    const top = (later[0]?.getBoundingClientRect().top ?? 0) + scrollY;
    page.style.minHeight = `${top + innerHeight - 2 * page.offsetTop}px`;
    scrollTo(0, top - page.offsetTop);
    const atKeyboard = matchMedia("(pointer: fine)").matches;
    const [editor] = atKeyboard ? all(page, ".editor", HTMLElement) : [];
    (editor ?? page.querySelector("h1"))?.focus({ preventScroll: true });
    guardAgainstSecondTap(page);
  });
}

/**
 * The next move's buttons are now where the finger is.
 * @param {HTMLElement} page
 */
function guardAgainstSecondTap(page) {
  const signal = AbortSignal.timeout(400);
  page.addEventListener("click", (event) => event.detail && event.preventDefault(), {
    capture: true,
    signal,
  });
}
