// Add to each page what scripts can add. Every page works without them.

import { arranging } from "./arrange.js";
import { copying } from "./copying.js";
import { one } from "./dom.js";
import { drafting, remembering, sendLeftovers } from "./drafts.js";
import { editing, limiting, oneLine } from "./editor.js";
import { editorBelow } from "./editor_below.js";
import { boasting, casting, choosingSchool } from "./interludes.js";
import { inSight, watchKeyboard } from "./keyboard.js";
import { marking } from "./marks.js";
import { musePanel, watchingJob } from "./muse.js";
import { arrive, takeOverForms } from "./navigation.js";
import { consulting } from "./oracle.js";
import { resultFirst } from "./result_first.js";
import { explainTerms } from "./terms.js";
import { pickingWords } from "./words.js";

/**
 * To add a behaviour, give it a line here. Its signal is aborted when the page is replaced.
 * @type {[string, (element: HTMLElement, signal: AbortSignal) => void][]}
 */
const BEHAVIOURS = [
  ["[data-remember]", remembering],
  ["[data-draft]", drafting],
  ["[data-manuscript]", editing],
  ["[data-manuscript]", editorBelow],
  ["[data-mark]", marking],
  [".field", inSight],
  ["[data-one-line]", oneLine],
  ["[data-limit]:not(.picture-field *)", limiting],
  ["[data-words]", pickingWords],
  ["[data-arrange]", arranging],
  ["[data-boast]", boasting],
  ["[data-round]", casting],
  ["[data-schools]", choosingSchool],
  ["form:has([data-muse-slot], .muse)", musePanel],
  ["[data-oracle]", consulting],
  ["[data-copy]", copying],
  ["[data-pad]", drawingPad],
  ["[data-book]", bookEditor],
  ["[data-job]", watchingJob],
  ["[data-after-result]", resultFirst],
];

/**
 * The pad's scripts are many, and few pages need them.
 * @param {HTMLElement} form
 * @param {AbortSignal} signal
 */
async function drawingPad(form, signal) {
  const pad = await import("./pad.js");
  if (!signal.aborted) pad.drawingPad(form, signal);
}

/**
 * @param {HTMLElement} form
 * @param {AbortSignal} signal
 */
async function bookEditor(form, signal) {
  const book = await import("./book_editor.js");
  if (!signal.aborted) book.editingBook(form, signal);
}

let leaving = new AbortController();

function enhance() {
  leaving.abort();
  leaving = new AbortController();
  const page = one(document, "#page", HTMLElement);
  for (const [selector, behaviour] of BEHAVIOURS) {
    for (const element of page.querySelectorAll(selector)) {
      if (element instanceof HTMLElement) behaviour(element, leaving.signal);
    }
  }
  void sendLeftovers(leaving.signal);
}

/** An older browser gets the plain forms, which lose nothing. The manual names the oldest. */
function isRecentEnough() {
  return (
    "requestSubmit" in HTMLFormElement.prototype &&
    "timeout" in AbortSignal &&
    CSS.supports("selector(:has(a))")
  );
}

if (isRecentEnough()) {
  document.documentElement.classList.add("scripts");
  watchKeyboard();
  takeOverForms(enhance);
  explainTerms();
  enhance();
  void arrive();
}
