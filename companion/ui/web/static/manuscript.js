// The editor's text, which stands as fields of words with pictures between them.

import { all, one } from "./dom.js";
import { isComposing } from "./keys.js";

const PICTURE_ALONE = /(^|\n\n)!\[([^\]\n]*)\]\(((?:pictures|drawings)\/[^)\s]+)\)(?=\n\n|\n?$)/g;

/** @type {WeakMap<HTMLElement, HTMLTextAreaElement>} */
const lastFocused = new WeakMap();

/** @param {HTMLElement} manuscript */
export function fieldsOf(manuscript) {
  return all(manuscript, "textarea", HTMLTextAreaElement);
}

/**
 * The whole text in Markdown, as `attached.from_form` makes it from the form.
 * @param {HTMLElement} manuscript
 */
export function textOf(manuscript) {
  return [...manuscript.children].map(markdownOf).filter(Boolean).join("\n\n");
}

/**
 * Show another text. Its pictures are parted from its words as in `attached.at_pictures`.
 * @param {HTMLElement} manuscript
 * @param {string} text
 */
export function setText(manuscript, text) {
  const found = [...text.matchAll(PICTURE_ALONE)];
  const starts = [0, ...found.map((each) => each.index + each[0].length + 2)];
  const old = all(manuscript, "figure", HTMLElement);
  while (fieldsOf(manuscript).length > starts.length) fieldsOf(manuscript).pop()?.remove();
  for (const figure of old) figure.remove();
  for (const [at, start] of starts.entries()) {
    const field = fieldsOf(manuscript)[at] ?? manuscript.appendChild(newField());
    const words = text.slice(start, Math.max(start, found[at]?.index ?? text.length));
    if (field.value !== words) field.value = words;
    const [line, , caption = "", address] = found[at - 1] ?? [];
    if (!line || !address) continue;
    const same = old.find((each) => !each.isConnected && markdownOf(each) === line.trim());
    field.before(same ?? newFigure(manuscript, caption, address));
  }
  manuscript.dispatchEvent(new Event("shown"));
}

/**
 * Change the text as if the player had, so that its draft is kept and the change can be undone.
 * @param {HTMLElement} manuscript
 * @param {string} text
 * @param {number} caret
 */
export function rewrite(manuscript, text, caret) {
  setText(manuscript, text);
  placeCaret(manuscript, caret);
  manuscript.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Put the caret at an offset in the whole text; if that is in a picture, below it.
 * @param {HTMLElement} manuscript
 * @param {number} offset
 */
export function placeCaret(manuscript, offset) {
  const fields = fieldsOf(manuscript);
  const reaches = fields.find((each) => startOf(manuscript, each) + each.value.length >= offset);
  const field = reaches ?? fields[fields.length - 1];
  if (!field) return;
  const at = Math.max(0, offset - startOf(manuscript, field));
  field.setSelectionRange(at, at);
  lastFocused.set(manuscript, field);
  // On a phone, the focus would bring up a keyboard that the player has put away.
  const isTyping = manuscript.matches(".typing *") || manuscript.querySelector("textarea:focus");
  if (isTyping || matchMedia("(pointer: fine)").matches) field.focus({ preventScroll: true });
}

/**
 * The field that has the caret. Until the player has put it anywhere, it is at the end.
 * @param {HTMLElement} manuscript
 */
export function caretField(manuscript) {
  const focused = fieldsOf(manuscript).find((each) => each === document.activeElement);
  const known = focused ?? lastFocused.get(manuscript);
  if (known?.isConnected) return known;
  const last = one(manuscript, "textarea:last-of-type", HTMLTextAreaElement);
  last.setSelectionRange(last.value.length, last.value.length);
  return last;
}

/**
 * Where a field's words, or a picture's line, begin in the whole text.
 * @param {HTMLElement} manuscript
 * @param {Element} piece
 */
export function startOf(manuscript, piece) {
  const pieces = [...manuscript.children];
  const before = pieces.slice(0, pieces.indexOf(piece)).map(markdownOf).filter(Boolean);
  return before.reduce((sum, each) => sum + each.length + 2, 0);
}

/**
 * Let the caret pass over the pictures, and let them be taken out.
 * @param {HTMLElement} manuscript
 */
export function joinFields(manuscript) {
  manuscript.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLTextAreaElement) lastFocused.set(manuscript, target);
  });
  manuscript.addEventListener("click", ({ target }) => {
    if (target instanceof Element) takeOut(manuscript, target.closest("button")?.closest("figure"));
  });
  manuscript.addEventListener("keydown", (event) => {
    const field = event.target;
    if (!(field instanceof HTMLTextAreaElement) || isComposing(event) || event.shiftKey) return;
    const fields = fieldsOf(manuscript);
    const above = field.selectionEnd === 0 && fields[fields.indexOf(field) - 1];
    const below = field.selectionStart === field.value.length && fields[fields.indexOf(field) + 1];
    if (above && event.key === "Backspace") takeOut(manuscript, field.previousElementSibling);
    else if (below && event.key === "Delete") takeOut(manuscript, field.nextElementSibling);
    else if (above && ["ArrowUp", "ArrowLeft"].includes(event.key))
      enter(above, above.value.length);
    else if (below && ["ArrowDown", "ArrowRight"].includes(event.key)) enter(below, 0);
    else return;
    event.preventDefault();
  });
}

/**
 * @param {HTMLTextAreaElement} field
 * @param {number} at
 */
function enter(field, at) {
  field.setSelectionRange(at, at);
  field.focus();
}

/**
 * @param {HTMLElement} manuscript
 * @param {Element | null | undefined} figure
 */
function takeOut(manuscript, figure) {
  if (!figure || caretField(manuscript).readOnly) return;
  const [text, start] = [textOf(manuscript), startOf(manuscript, figure)];
  const above = text.slice(0, Math.max(0, start - 2));
  const below = text.slice(start + markdownOf(figure).length + 2);
  rewrite(manuscript, [above, below].filter(Boolean).join("\n\n"), above.length);
}

/** @param {Element} piece A field of words, or a picture's figure. */
function markdownOf(piece) {
  if (piece instanceof HTMLTextAreaElement) return piece.value;
  /** @param {string} name */
  const field = (name) => piece.querySelector(`[name=${name}]`)?.getAttribute("value");
  return field("address") ? `![${field("caption")}](${field("address")})` : "";
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 */
function element(tag, attributes) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// These two make what editor.html does.

function newField() {
  return element("textarea", {
    class: "editor",
    name: "below",
    rows: "1",
    dir: "auto",
    placeholder: "Write on…",
    "aria-label": "Below the picture",
    autocomplete: "off",
    autocapitalize: "sentences",
    spellcheck: "true",
  });
}

/**
 * @param {HTMLElement} manuscript
 * @param {string} caption
 * @param {string} address
 */
function newFigure(manuscript, caption, address) {
  const src = `${manuscript.dataset.pictures}?${new URLSearchParams({ at: address })}`;
  const [figure, button] = [
    element("figure", { class: "thumbnails" }),
    element("button", { type: "button", class: "quiet" }),
  ];
  button.append("Take it out");
  figure.append(
    element("input", { type: "hidden", name: "caption", value: caption }),
    element("input", { type: "hidden", name: "address", value: address }),
    element("input", { type: "hidden", name: "attached", value: address }),
    element("img", { src, alt: caption || "A picture in this entry", draggable: "false" }),
    button,
  );
  return figure;
}
