// After a long prompt the editor may be below the screen. The bar then leads down to it.

import { clearSpace, reveal } from "./caret.js";
import { formOf, one } from "./dom.js";
import { caretField } from "./manuscript.js";

const FIRST_LINE = 40; // pixels

/**
 * @param {HTMLElement} manuscript
 * @param {AbortSignal} signal
 */
export function editorBelow(manuscript, signal) {
  const button = one(formOf(manuscript), "[data-to-editor]", HTMLElement);
  const look = () => {
    if (signal.aborted) return;
    const top = manuscript.getBoundingClientRect().top;
    const below = top + FIRST_LINE > clearSpace(manuscript).bottom;
    button.hidden = !below || manuscript.matches(":focus-within, .typing *");
  };
  const sizes = new ResizeObserver(look);
  sizes.observe(manuscript);
  signal.addEventListener("abort", () => sizes.disconnect());
  for (const event of ["scroll", "resize", "focusin", "focusout"])
    addEventListener(event, () => requestAnimationFrame(look), { signal }); // not during a swap
  button.addEventListener("click", () => {
    const field = caretField(manuscript);
    field.focus();
    reveal(field);
  });
}
