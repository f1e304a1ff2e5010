// Put the signs for a name, a marked line or private text around what is selected, or take them off.

import { fill, formOf, one } from "./dom.js";

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*/gu;
const SENTENCE = /\S[^.!?…。！？\n]*[.!?…。！？]*["'”’)]*/gu;

/**
 * @typedef {[start: number, end: number]} Range
 * @typedef {{ over: Range, put: string, caret: number }} Edit `caret` counts from its start.
 */

/** @param {HTMLElement} button */
export function marking(button) {
  const editor = one(formOf(button), ".editor", HTMLTextAreaElement);
  const [opens = "", closes = ""] = button.dataset.mark?.split(" ") ?? [];
  button.addEventListener("mousedown", (event) => event.preventDefault()); // the keyboard stays
  button.addEventListener("click", () => {
    if (editor.readOnly) return;
    const text = editor.value;
    const { over, put, caret } = edit(
      text,
      [editor.selectionStart, editor.selectionEnd],
      opens,
      closes,
    );
    const wanted = text.slice(0, over[0]) + put + text.slice(over[1]);
    editor.focus();
    editor.setSelectionRange(...over);
    if (wanted !== text) document.execCommand("insertText", false, put); // the browser can undo it
    if (editor.value !== wanted) fill(editor, wanted);
    editor.setSelectionRange(over[0] + caret, over[0] + caret);
  });
}

/**
 * With nothing selected it takes the word or sentence at the caret, or else opens an empty pair.
 * @param {string} text
 * @param {Range} selected
 * @param {string} opens
 * @param {string} closes
 * @returns {Edit}
 */
function edit(text, selected, opens, closes) {
  let [start, end] = selected;
  /** @param {string} some */
  const bare = (some) => some.replaceAll(opens, "").replaceAll(closes, "");
  const pairs = pairsIn(text, opens, closes);
  const within = pairs.find(([from, to]) => from <= start && end <= to && from < end && start < to);
  if (within) {
    const whole = text.slice(...within);
    const done = start === end && end === within[1] - closes.length && whole.endsWith(closes);
    const put = done && bare(whole) ? whole : bare(whole); // having typed it, the player steps out
    return { over: within, put, caret: put.length };
  }
  if (start === end) {
    const units = rangesOf(text, opens === "[[" ? WORD : SENTENCE);
    const touched = /\S/.test(text.slice(Math.max(0, start - 1), start + 1));
    [start, end] =
      (touched && units.find(([from, to]) => from <= start && start <= to)) || selected;
  }
  for (const [from, to] of pairs) {
    if (from < end && start < to) [start, end] = [Math.min(start, from), Math.max(end, to)];
  }
  const words = bare(text.slice(start, end));
  if (!words.trim()) return { over: [end, end], put: opens + closes, caret: opens.length };
  const parts = opens === "%%" ? /\S(?:.*\S)?/gs : /\S(?:.*\S)?/g; // only a secret spans lines
  let put = words.replace(parts, (part) => opens + part + closes);
  if (text[start - 1] === opens[0]) put = ` ${put}`; // or the signs would run together
  return { over: [start, end], put, caret: put.length };
}

/**
 * @param {string} text
 * @param {string} opens
 * @param {string} closes
 */
function pairsIn(text, opens, closes) {
  const [first, last] = [opens, closes].map((sign) => sign.replace(/[[\]]/g, "\\$&"));
  const pair = opens === "%%" ? /%%.*?(?:%%|$)/gs : new RegExp(`${first}.*?${last}`, "g");
  return rangesOf(text, pair);
}

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {Range[]}
 */
function rangesOf(text, pattern) {
  return [...text.matchAll(pattern)].map((found) => [found.index, found.index + found[0].length]);
}
