// Tell what a key means, under any keyboard layout and input method.

const INPUT_METHOD = 229; // the `keyCode` of a key that an input method has taken

/**
 * Whether a key belongs to an input method. Safari ends the composition before it sends the Enter
 * that confirmed the word, so `isComposing` is not enough.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === INPUT_METHOD;
}

/**
 * The small Latin letter that was pressed with Ctrl or Command, or else the empty text.
 * A layout with other letters, such as Russian or Greek, has it where a QWERTY keyboard does.
 * @param {KeyboardEvent} event
 */
export function shortcutLetter(event) {
  // Windows reports AltGr, which types letters such as the Polish ż, as Ctrl with Alt.
  if (!(event.ctrlKey || event.metaKey) || event.altKey || isComposing(event)) return "";
  if (/^[ -~]$/.test(event.key)) return /[a-z]/i.test(event.key) ? event.key.toLowerCase() : "";
  return /^Key([A-Z])$/.exec(event.code)?.[1]?.toLowerCase() ?? "";
}
