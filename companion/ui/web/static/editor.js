// The editor's comforts: it grows, counts, takes pictures, and stays in sight above a keyboard.

import { formOf, one, say } from "./dom.js";

const SHORT_SCREEN = 560; // pixels: less than this is left only above a keyboard, or sideways
const PICTURE = /!\[[^\]\n]*\]\([^)\n]*\)/g;
const WORD = /[\u3040-\u30ff\u3400-\u9fff]|[\p{L}\p{N}][^\s\u3040-\u30ff\u3400-\u9fff]*/gu;

/**
 * @param {HTMLElement} editor
 * @param {AbortSignal} signal
 */
export function editing(editor, signal) {
  if (!(editor instanceof HTMLTextAreaElement)) return;
  const form = formOf(editor);
  const counter = one(form, "[data-count]", HTMLElement);
  const count = () => {
    const words = editor.value.replace(PICTURE, "").match(WORD)?.length ?? 0;
    counter.textContent = words ? `${words} word${words === 1 ? "" : "s"}` : "";
    grow(editor);
  };
  editor.addEventListener("input", () => {
    count();
    keepEndInSight(editor, form);
  });
  count();

  editor.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.repeat) return;
    event.preventDefault();
    form.requestSubmit(one(form, "[data-done]", HTMLButtonElement));
  });

  const file = one(form, "[type=file]", HTMLInputElement);
  one(form, "[data-choose-picture]", HTMLElement).addEventListener("click", () => file.click());
  form.addEventListener("change", (event) => {
    if (event.target === file && file.files?.length) {
      form.requestSubmit(one(form, "[value=picture]", HTMLButtonElement));
    }
  });
  aboveKeyboard(editor, form, signal);
}

/**
 * For browsers that cannot size a field by its content.
 * @param {HTMLTextAreaElement} field
 */
function grow(field) {
  if (CSS.supports("field-sizing", "content")) return;
  const top = scrollY;
  field.style.height = "0";
  field.style.height = document.documentElement.matches(".typing")
    ? ""
    : `${field.scrollHeight + 1}px`;
  scrollTo(0, top);
}

/**
 * The bar lies over the foot of the page, where the browser thinks that the caret can be seen.
 * @param {HTMLTextAreaElement} editor
 * @param {HTMLFormElement} form
 */
function keepEndInSight(editor, form) {
  if (
    editor.value.slice(editor.selectionEnd).includes("\n") ||
    editor.value.length - editor.selectionEnd > 80
  )
    return;
  const hidden =
    editor.getBoundingClientRect().bottom -
    one(form, ".bar", HTMLElement).getBoundingClientRect().top;
  if (hidden > 0) scrollBy(0, hidden);
}

/**
 * Some phones shrink the page for their keyboard, and some only cover it. The viewport tells both.
 * @param {HTMLTextAreaElement} editor
 * @param {HTMLFormElement} form
 * @param {AbortSignal} signal
 */
function aboveKeyboard(editor, form, signal) {
  const [root, view] = [document.documentElement, window.visualViewport];
  if (!view) return;
  const leave = () => {
    root.classList.remove("typing");
    root.style.removeProperty("--view-top");
  };
  const fit = () => {
    const was = root.matches(".typing");
    const short =
      view.height < SHORT_SCREEN && view.scale < 1.1 && matchMedia("(pointer: coarse)").matches;
    if (short && (was || document.activeElement === editor)) {
      root.classList.add("typing");
      root.style.setProperty("--view-top", `${view.offsetTop}px`);
      root.style.setProperty("--view-height", `${view.height}px`);
    } else leave();
    if (was === root.matches(".typing")) return;
    grow(editor);
    const through = editor.selectionEnd / (editor.value.length || 1);
    editor.scrollTop = through * editor.scrollHeight - editor.clientHeight / 2;
  };
  view.addEventListener("resize", fit, { signal });
  view.addEventListener("scroll", fit, { signal });
  editor.addEventListener("focus", fit);
  one(form, "[data-lower]", HTMLElement).addEventListener("click", () => {
    editor.blur();
    leave();
    grow(editor);
  });
  signal.addEventListener("abort", leave);
}

/**
 * When a keyboard comes up, a small field and its label stay clear of the bar.
 * @param {HTMLElement} field
 * @param {AbortSignal} signal
 */
export function inSight(field, signal) {
  const show = () => field.matches(":focus-within") && field.scrollIntoView({ block: "nearest" });
  window.visualViewport?.addEventListener("resize", show, { signal });
}

/**
 * A field that wraps, but holds one line.
 * @param {HTMLElement} field
 */
export function oneLine(field) {
  if (!(field instanceof HTMLTextAreaElement)) return;
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const form = formOf(field);
    if (field.dataset.oneLine && !event.repeat)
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
