// Put the signs for a name, a marked line or private text around what is selected, or take them off.

import { fill, formOf, one } from "./dom.js";
import { caretField } from "./manuscript.js";

const [NAME, MARK, PRIVATE] = ["[[", "==", "%%"];
const PAIRS = { [NAME]: /\[\[.*?\]\]/g, [MARK]: /==.*?==/g, [PRIVATE]: /%%.*?(?:%%|$)/gs };
const SIGN = 2; // characters
const WORD = /[\p{L}\p{M}\p{N}]+(?:['’-][\p{L}\p{M}\p{N}]+)*/gu;
const UNSPACED = /[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]/; // scripts that do not part their words
const SENTENCE = /\S[^.!?…。！？\n]*[.!?…。！？]*["'”’)]*/gu;

/**
 * @typedef {[start: number, end: number]} Range
 * @typedef {{ over: Range, put: string, caret: number }} Edit `caret` counts from its start.
 * @typedef {{ opens: string, outer: Range, inner: Range }} Pair With its signs, and without.
 */

/** @param {HTMLElement} button */
export function marking(button) {
  const manuscript = one(formOf(button), "[data-manuscript]", HTMLElement);
  const [opens = "", closes = ""] = button.dataset.mark?.split(" ") ?? [];
  /** @type {HTMLTextAreaElement | null} The field in which the button has opened an empty pair. */
  let opened = null;
  formOf(button).addEventListener("submit", () => {
    if (opened) fill(opened, withoutEmptyPairs(opened.value, opens));
  });
  button.addEventListener("mousedown", (event) => event.preventDefault()); // the keyboard stays
  button.addEventListener("click", () => {
    const field = caretField(manuscript);
    if (field.readOnly) return;
    const selected = /** @type {Range} */ ([field.selectionStart, field.selectionEnd]);
    const { over, put, caret } = edit(field.value, selected, opens, closes);
    if (put === opens + closes) opened = field;
    field.focus();
    field.setRangeText(put, ...over);
    field.setSelectionRange(over[0] + caret, over[0] + caret);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    one(formOf(button), "[data-about-signs]", HTMLElement).textContent = button.title;
  });
}

/**
 * @param {string} text
 * @param {string} opens
 */
function withoutEmptyPairs(text, opens) {
  const empty = pairsIn(text).filter(
    (pair) => pair.opens === opens && pair.inner[0] === pair.inner[1],
  );
  return empty.reduceRight(
    (left, { outer: [from, to] }) => left.slice(0, from) + left.slice(to),
    text,
  );
}

/**
 * The first place, from an offset on, that is within no word, name or marked line.
 * @param {string} text
 * @param {number} at
 */
export function clearOfSigns(text, at) {
  const pairs = pairsIn(text).filter((pair) => pair.opens !== PRIVATE);
  const spaced = rangesOf(text, WORD).filter((word) => !UNSPACED.test(text.slice(...word)));
  const around = [...pairs.map((pair) => pair.outer), ...spaced];
  return Math.max(at, ...around.filter(([from, to]) => from < at && at < to).map(([, to]) => to));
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
  const pairs = pairsIn(text);
  const within = pairs.find(
    ({ opens: its, outer: [from, to] }) =>
      its === opens && from <= start && end <= to && from < end && start < to,
  );
  if (within) {
    const whole = text.slice(...within.outer);
    const done = start === end && end === within.inner[1] && whole.endsWith(closes);
    const put = done && bare(whole) ? whole : bare(whole); // having typed it, the player steps out
    return { over: within.outer, put, caret: put.length };
  }
  if (start === end) [start, end] = unitAt(text, pairs, start, opens === NAME ? WORD : SENTENCE);
  [start, end] = widened([start, end], pairs, opens);
  if (!bare(text.slice(start, end)).trim())
    return { over: [end, end], put: opens + closes, caret: opens.length };

  // Signs must nest. So the signs of a pair that reaches outside part the text, as a line end does.
  const crossed = pairs.filter(
    ({ opens: its, outer: [from, to] }) =>
      its !== opens &&
      (from < start || to > end || (opens !== PRIVATE && text.slice(from, to).includes("\n"))),
  );
  const signs = crossed.flatMap(signsOf).filter(([from, to]) => start < to && from < end);
  const parts = opens === PRIVATE ? /\S(?:.*\S)?/gs : /\S(?:.*\S)?/g; // only a secret spans lines
  let [put, at] = ["", start];
  signs.sort((a, b) => a[0] - b[0]).push([end, end]);
  for (const [from, to] of signs) {
    put += bare(text.slice(at, from)).replace(parts, (part) => opens + part + closes);
    put += text.slice(Math.max(at, from), Math.min(end, to));
    at = to;
  }
  if (text[start - 1] === opens[0]) put = ` ${put}`; // or the signs would run together
  return { over: [start, end], put, caret: put.length };
}

/**
 * The word or the sentence that the caret touches. Signs are no part of either.
 * @param {string} text
 * @param {Pair[]} pairs
 * @param {number} caret
 * @param {RegExp} unit
 * @returns {Range}
 */
function unitAt(text, pairs, caret, unit) {
  const letters = text.split("");
  const signs = pairs.flatMap(signsOf);
  for (const [from, to] of signs) letters.fill(" ", from, to);
  const plain = letters.join("");
  let at = caret;
  while (pairs.some(({ inner, outer }) => outer[1] === at && inner[1] < at)) at -= SIGN;
  const touched = /\S/.test(plain.slice(Math.max(0, at - 1), at + 1));
  const found = touched && rangesOf(plain, unit).find(([from, to]) => from <= at && at <= to);
  return found ? [found[0], found[0] + plain.slice(...found).trimEnd().length] : [caret, caret];
}

/**
 * A range with the whole of each pair that it may not cut: one of its own kind, or a name. A secret
 * takes the whole of a marked line too, unless it lies inside that.
 * @param {Range} range
 * @param {Pair[]} pairs
 * @param {string} opens
 * @returns {Range}
 */
function widened([start, end], pairs, opens) {
  const cut = pairs.find(({ opens: its, outer: [from, to], inner }) => {
    if (start === end || to <= start || end <= from || (start <= from && to <= end)) return false;
    const isInside = inner[0] <= start && end <= inner[1] && end - start < inner[1] - inner[0];
    return its === opens || its === NAME || (opens === PRIVATE && !isInside);
  });
  if (!cut) return [start, end];
  return widened([Math.min(start, cut.outer[0]), Math.max(end, cut.outer[1])], pairs, opens);
}

/**
 * @param {string} text
 * @returns {Pair[]}
 */
function pairsIn(text) {
  return Object.entries(PAIRS).flatMap(([opens, pattern]) =>
    rangesOf(text, pattern).map(([from, to]) => {
      const isOpen = opens === PRIVATE && !text.slice(from + SIGN, to).endsWith(PRIVATE);
      return { opens, outer: [from, to], inner: [from + SIGN, isOpen ? to : to - SIGN] };
    }),
  );
}

/**
 * @param {Pair} pair
 * @returns {Range[]}
 */
function signsOf({ outer, inner }) {
  return [
    [outer[0], inner[0]],
    [inner[1], outer[1]],
  ];
}

/**
 * @param {string} text
 * @param {RegExp} pattern
 * @returns {Range[]}
 */
function rangesOf(text, pattern) {
  return [...text.matchAll(pattern)].map((found) => [found.index, found.index + found[0].length]);
}
