// The editor's comforts: it grows, counts, undoes, takes pictures, and keeps its caret in sight.

import { reveal } from "./caret.js";
import { formOf, one, say } from "./dom.js";
import { undoing } from "./history.js";
import { aboveKeyboard } from "./keyboard.js";
import { isComposing } from "./keys.js";
import { caretField, fieldsOf, joinFields, textOf } from "./manuscript.js";
import { takingPictures } from "./pictures.js";

const QUICKLY_MEASURED = 20_000; // characters; in more, only the browser follows each keystroke
const PICTURE = /!\[[^\]\n]*\]\([^)\n]*\)/g;
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|[\p{L}\p{N}][^\s\u3040-\u30ff\u3400-\u9fff]*/gu;

/**
 * @param {HTMLElement} manuscript
 * @param {AbortSignal} signal
 */
export function editing(manuscript, signal) {
  const form = formOf(manuscript);
  const counter = one(form, "[data-count]", HTMLElement);
  const update = () => {
    const words = textOf(manuscript).replace(PICTURE, "").match(WORD)?.length ?? 0;
    counter.textContent = words ? `${words} word${words === 1 ? "" : "s"}` : "";
    fieldsOf(manuscript).forEach(grow);
  };
  manuscript.addEventListener("shown", update);
  manuscript.addEventListener("input", (event) => {
    update();
    const field = caretField(manuscript);
    if (field.value.length < QUICKLY_MEASURED || !event.isTrusted) reveal(field);
  });
  update();

  manuscript.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    if (event.repeat || isComposing(event)) return;
    event.preventDefault();
    form.requestSubmit(one(form, "[data-done]", HTMLButtonElement));
  });
  joinFields(manuscript);
  undoing(manuscript);
  takingPictures(manuscript, signal);
  aboveKeyboard(manuscript, signal);
}

/**
 * For browsers that cannot size a field by its content.
 * @param {HTMLTextAreaElement} field
 */
function grow(field) {
  if (CSS.supports("field-sizing", "content")) return;
  if (field.matches(".typing .editor:only-child")) {
    field.style.height = ""; // it fills the form, and scrolls
    return;
  }
  const [page, around] = [scrollY, field.parentElement?.scrollTop ?? 0];
  field.style.height = "0";
  field.style.height = `${field.scrollHeight + 1}px`;
  field.parentElement?.scrollTo(0, around);
  scrollTo(0, page);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} field
 */
function nextField(form, field) {
  const fields = [...form.querySelectorAll("textarea, select, [type=text], [type=radio]:checked")];
  const next = fields[fields.indexOf(field) + 1];
  return next instanceof HTMLElement ? next : null;
}

/**
 * A field that wraps, but holds one line.
 * @param {HTMLElement} field
 */
export function oneLine(field) {
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    const form = formOf(field);
    // Moving to the next choice puts a phone's keyboard away, and shows the rest of the form.
    if (field.dataset.oneLine === "leaves") nextField(form, field)?.focus();
    else if (field.dataset.oneLine && !event.repeat)
      form.requestSubmit(one(form, "[data-done]", HTMLButtonElement));
  });
  field.addEventListener("input", () => grow(field));
  field.closest("details")?.addEventListener("toggle", () => grow(field));
  grow(field);
}

/**
 * Refuse a file that is too big before any of it is sent.
 * @param {HTMLElement} input
 */
export function limiting(input) {
  if (!(input instanceof HTMLInputElement)) return;
  input.addEventListener("change", () => {
    const limit = Number(input.dataset.limit);
    input.parentElement?.querySelector(".error")?.remove();
    if ([...(input.files ?? [])].reduce((sum, file) => sum + file.size, 0) <= limit) return;
    input.value = "";
    const textContent = `That is over ${limit / 1e6} MB, which is the limit. Choose a smaller file.`;
    const error = Object.assign(document.createElement("p"), { className: "error", textContent });
    input.after(error);
    error.scrollIntoView({ block: "nearest" });
    say(textContent);
  });
}
