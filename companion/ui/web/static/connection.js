// Say that the server cannot be reached, for just as long as that is so.

import { one, pause, unwarn, warn } from "./dom.js";

const ASK_EVERY = 1500; // milliseconds

let said = "";
let asking = false;

/**
 * Show the banner, and take it down when the server answers again.
 * @param {string} text
 */
export function unreachable(text) {
  said = text;
  warn(text);
  if (!asking) void askUntilReached();
}

/** Note that the server has answered. */
export function reached() {
  unwarn(said);
  said = "";
}

async function askUntilReached() {
  const icon = one(document, "link[rel=icon]", HTMLLinkElement).href;
  asking = true;
  while (said) {
    await pause(ASK_EVERY);
    const signal = AbortSignal.timeout(2 * ASK_EVERY);
    const response = await fetch(icon, { cache: "no-store", signal }).catch(() => null);
    if (response && response.status < 500) reached(); // a tunnel answers 502 for us
  }
  asking = false;
}
