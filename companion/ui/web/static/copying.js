// Copy a text with one tap.

import { one, say } from "./dom.js";

/** @param {HTMLElement} holder */
export function copying(holder) {
  const text = one(holder, "textarea", HTMLTextAreaElement);
  const button = one(holder, "button", HTMLButtonElement);
  button.hidden = false;
  button.addEventListener("click", async () => {
    text.select();
    // A phone that is served without a certificate has only the older way.
    const copied = await navigator.clipboard?.writeText(text.value).then(
      () => true,
      () => false,
    );
    button.textContent =
      copied || document.execCommand("copy") ? "Copied" : "Selected: now copy it";
    say(button.textContent);
  });
}
