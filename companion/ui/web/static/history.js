// The editor's Undo. The browser's own is lost at a reload, and knows nothing of pictures.

import { all, formOf, one, tabStore } from "./dom.js";
import { shortcutLetter } from "./keys.js";
import { caretField, rewrite, textOf } from "./manuscript.js";

const MOST_STEPS = 200;
const PAUSE = 1000; // milliseconds; typing after so long is another step

/**
 * @typedef {{ at: number, was: string, now: string }} Step One stretch of the text, changed.
 * @typedef {{ text: string, done: Step[], undone: Step[] }} Steps They lead to and from `text`.
 */

/**
 * The steps are kept with the tab, and go when it closes or the entry is finished.
 * @param {HTMLElement} manuscript
 */
export function undoing(manuscript) {
  const form = formOf(manuscript);
  const key = `undo:${manuscript.dataset.pictures}:${one(form, "[name=place]", HTMLInputElement).value}`;
  const buttons = all(form, "[data-undo-typing]", HTMLButtonElement);
  const redo = one(form, "[data-redo-typing]", HTMLButtonElement);
  /** @type {Steps | null} */
  const stored = tabStore.get(key);
  /** @type {Steps} */
  let steps = { text: textOf(manuscript), done: [], undone: [] };
  if (stored?.text === steps.text) steps = stored;
  let run = { kind: "", time: 0, from: "" }; // the keystrokes that make the last step

  const enable = () => {
    for (const button of buttons) button.setAttribute("aria-disabled", String(!steps.done.length));
    redo.hidden = !steps.undone.length;
  };
  const keep = () => {
    if (!tabStore.set(key, steps)) tabStore.set(key, null);
    enable();
  };
  /** @param {boolean} back */
  const travel = (back) => {
    if (form.getAttribute("aria-busy") === "true") return;
    const step = (back ? steps.done : steps.undone).pop();
    if (!step) return;
    (back ? steps.undone : steps.done).push(step);
    const [out, put] = back ? [step.now, step.was] : [step.was, step.now];
    steps.text = steps.text.slice(0, step.at) + put + steps.text.slice(step.at + out.length);
    run.kind = "";
    rewrite(manuscript, steps.text, step.at + put.length);
    keep();
  };

  manuscript.addEventListener("input", (event) => {
    const text = textOf(manuscript);
    if (text === steps.text) return;
    const kind = runKind(event);
    const composing = event instanceof InputEvent && event.isComposing && run.kind === kind;
    if (composing || (kind && kind === run.kind && event.timeStamp - run.time < PAUSE)) {
      steps.done.pop();
    } else run = { kind, time: 0, from: steps.text };
    run.time = event.timeStamp;
    const done = [...steps.done, difference(run.from, text)].slice(-MOST_STEPS);
    steps = { text, done, undone: [] };
    keep();
  });
  manuscript.addEventListener("restored", () => {
    steps = { text: textOf(manuscript), done: [], undone: [] };
    enable();
  });
  manuscript.addEventListener("keydown", (event) => {
    const letter = shortcutLetter(event);
    if (letter !== "z" && letter !== "y") return;
    event.preventDefault();
    travel(letter === "z" && !event.shiftKey);
  });
  // To type over a selection begins a step, so that Undo gives back all that was selected.
  const partAtSelection = () => {
    const field = caretField(manuscript);
    if (field.selectionStart !== field.selectionEnd) run.kind = "";
  };
  manuscript.addEventListener("compositionstart", (event) => {
    if (event.timeStamp - run.time >= PAUSE) run.kind = "";
    partAtSelection();
  });
  manuscript.addEventListener("beforeinput", (event) => {
    if (!event.isComposing) partAtSelection();
    if (!event.inputType.startsWith("history")) return; // from a menu, or a phone's gesture
    event.preventDefault();
    travel(event.inputType === "historyUndo");
  });
  for (const button of [...buttons, redo]) {
    button.addEventListener("mousedown", (event) => event.preventDefault()); // the keyboard stays
    button.addEventListener("click", () => travel(button !== redo));
  }
  form.addEventListener("taken", () => tabStore.set(key, null));
  enable();
}

/**
 * Whether a change is a keystroke that types or one that rubs out. Any other is a step by itself.
 * @param {Event} event
 */
function runKind(event) {
  const type = event instanceof InputEvent ? event.inputType : "";
  if (/^insert(Composition)?Text$|Composition/.test(type)) return "typing";
  return /^delete(Content|Word)/.test(type) ? "deleting" : "";
}

/**
 * @param {string} before
 * @param {string} after
 * @returns {Step}
 */
function difference(before, after) {
  const most = Math.min(before.length, after.length);
  let [at, tail] = [0, 0];
  while (at < most && before[at] === after[at]) at += 1;
  while (tail < most - at && before[before.length - 1 - tail] === after[after.length - 1 - tail])
    tail += 1;
  const [was = "", now = ""] = [before, after].map((text) => text.slice(at, text.length - tail));
  return { at, was, now };
}
