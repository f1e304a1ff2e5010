// Find the caret on the screen, and scroll it into sight.

const AS_THE_FIELD = [
  "font",
  "font-variant",
  "letter-spacing",
  "line-height",
  "padding",
  "tab-size",
];

/**
 * The part of the window in which the page can be seen: between the menu, and the bar or a
 * keyboard.
 * @param {Element} within
 */
export function clearSpace(within) {
  const [top, height] = [visualViewport?.offsetTop ?? 0, visualViewport?.height ?? innerHeight];
  const bar = within.closest("form")?.querySelector(".bar")?.getBoundingClientRect();
  const head = document.getElementById("head")?.getBoundingClientRect();
  return {
    top: Math.max(top, head?.bottom ?? 0),
    bottom: Math.min(top + height, bar?.top ?? Infinity),
  };
}

/**
 * How far to scroll down to bring a box within a space. Its foot matters most.
 * @param {{ top: number, bottom: number }} box
 * @param {{ top: number, bottom: number }} space
 */
export function distance(box, space) {
  return Math.max(box.bottom - space.bottom, Math.min(0, box.top - space.top));
}

/**
 * Scroll no more than it takes to show the caret's line.
 * @param {HTMLTextAreaElement} field
 */
export function reveal(field) {
  const { depth, height } = caretLine(field);
  const line = () => {
    const top = field.getBoundingClientRect().top + depth - field.scrollTop;
    return { top, bottom: top + height };
  };
  if (!document.documentElement.matches(".typing"))
    return scrollBy(0, distance(line(), clearSpace(field)));
  for (const scroller of [field, field.parentElement])
    scroller?.scrollBy(0, distance(line(), scroller.getBoundingClientRect()));
}

/**
 * No browser tells where a field's caret is, so its text is set again in an unseen copy.
 * @param {HTMLTextAreaElement} field
 */
function caretLine(field) {
  const [copy, rest] = [document.createElement("div"), document.createElement("span")];
  const style = getComputedStyle(field);
  copy.className = "text-copy";
  for (const name of AS_THE_FIELD) copy.style.setProperty(name, style.getPropertyValue(name));
  copy.style.width = `${field.clientWidth}px`;
  rest.textContent = `${field.value.slice(field.selectionEnd, field.selectionEnd + 40)}\u200b`;
  copy.append(field.value.slice(0, field.selectionEnd), rest);
  document.body.append(copy);
  const height = Number.parseFloat(style.lineHeight);
  const depth = Math.round(rest.offsetTop / height) * height;
  copy.remove();
  return { depth, height };
}
