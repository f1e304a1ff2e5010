// Choose the words of power by touching them on the book's page.

import { all, fill, formOf, one, say } from "./dom.js";

/** @param {HTMLElement} page */
export function pickingWords(page) {
  const form = formOf(page);
  const line = one(form, "#line", HTMLTextAreaElement);
  const words = all(page, "[data-word]", HTMLElement);
  const suggestions = all(form, "[data-start]", HTMLButtonElement);
  const count = Number(page.dataset.words);
  /** @param {number} at */
  const run = (at) =>
    words
      .slice(at, at + count)
      .map((word) => word.dataset.word)
      .join(" ");
  let start = Number(suggestions[0]?.dataset.start ?? 0);

  const mark = () => {
    one(form, "[data-chosen]", HTMLElement).textContent = line.value;
    if (run(start) !== line.value) start = words.findIndex((_, at) => run(at) === line.value);
    for (const [at, word] of words.entries()) {
      word.classList.toggle("taken", start >= 0 && at >= start && at < start + count);
    }
    for (const each of suggestions)
      each.setAttribute("aria-pressed", String(each.value === line.value));
  };
  /** @param {number} at */
  const choose = (at) => {
    start = Math.max(0, Math.min(at, words.length - count));
    fill(line, run(start));
    say(line.value);
  };

  for (const [at, word] of words.entries()) word.addEventListener("click", () => choose(at));
  for (const button of suggestions) {
    button.type = "button";
    button.addEventListener("click", () => choose(Number(button.dataset.start)));
  }
  for (const button of all(form, "[data-slide]", HTMLElement)) {
    button.addEventListener("click", () => {
      choose(start + Number(button.dataset.slide));
      words[start]?.scrollIntoView({ block: "nearest" }); // the bar stays under the finger
    });
  }
  line.addEventListener("input", mark);
  mark();
}
