// Show what one of the game's words means, beside the word, when it is touched.

import { say } from "./dom.js";

const GAP = 8; // pixels from the word, and from the window's edge

export function explainTerms() {
  const note = Object.assign(document.createElement("p"), { className: "meaning" });
  /** @type {Element | null} */
  let explained = null;
  const close = () => {
    note.remove();
    explained = null;
  };

  document.addEventListener("click", (event) => {
    const term = event.target instanceof Element && event.target.closest("[data-meaning]");
    const again = term === explained;
    close();
    if (!term) return;
    event.preventDefault();
    if (again) return;
    explained = term;
    note.textContent = term.getAttribute("data-meaning");
    document.body.append(note);
    place(note, term.getBoundingClientRect());
    say(note.textContent);
  });
  for (const type of ["keydown", "scroll", "submit"])
    document.addEventListener(type, close, { capture: true, passive: true });
}

/**
 * Under the word; or over it, if there is no room there.
 * @param {HTMLElement} note
 * @param {DOMRect} word
 */
function place(note, word) {
  const { offsetWidth: width, offsetHeight: height } = note;
  const furthest = document.documentElement.clientWidth - width - GAP;
  const fitsUnder = word.bottom + height + 2 * GAP < innerHeight;
  note.style.left = `${Math.max(GAP, Math.min(word.left + (word.width - width) / 2, furthest))}px`;
  note.style.top = `${fitsUnder ? word.bottom + GAP : Math.max(GAP, word.top - height - GAP)}px`;
}
