// Ask the oracle without leaving the page, or what is being written on it.

import { unreachable } from "./connection.js";
import { one, say } from "./dom.js";
import { pageOf } from "./navigation.js";

const UNREACHED = "The oracle cannot be reached. Try again when the companion is back.";

/**
 * @param {HTMLElement} oracle
 * @param {AbortSignal} signal
 */
export function consulting(oracle, signal) {
  const verdict = one(oracle, "[data-verdict]", HTMLElement);
  const opener = oracle.closest("form")?.querySelector("[data-open-oracle]");
  opener?.addEventListener("click", () => {
    oracle.hidden = !oracle.hidden;
    opener.setAttribute("aria-expanded", String(!oracle.hidden));
    oracle.scrollIntoView({ block: "nearest" });
  });

  oracle.addEventListener("click", async (event) => {
    const button = event.target instanceof Element && event.target.closest("[data-ask]");
    if (!(button instanceof HTMLButtonElement)) return;
    event.preventDefault();
    try {
      const response = await fetch(`${oracle.dataset.oracle}?ask=${button.value}`, { signal });
      verdict.replaceChildren(one(await pageOf(response), "[data-verdict] > *", Element));
      verdict.scrollIntoView({ block: "nearest" });
      say(verdict.textContent);
    } catch {
      if (!signal.aborted) unreachable(UNREACHED);
    }
  });
}
