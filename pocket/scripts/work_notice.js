// Say what the game is doing while slow work keeps it from answering.

const SLOW = 600; // milliseconds; quicker work is not spoken of

const notice = Object.assign(document.createElement("div"), { className: "at-work" });
const words = Object.assign(document.createElement("p"), { role: "status" });
const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Progress" });
const button = Object.assign(document.createElement("button"), { className: "quiet" });
button.textContent = "Stop";
notice.append(words, button, bar);

let showing = 0;

/**
 * @param {string} doing With none, what was last said stands.
 * @param {number} fraction 0 if it is not known.
 * @param {() => void} [stop] Once this is given, the work can be stopped.
 */
export function showWork(doing, fraction, stop) {
  if (!showing) {
    button.hidden = true;
    showing = setTimeout(() => document.body.append(notice), SLOW);
  }
  if (stop) Object.assign(button, { hidden: false, onclick: stop });
  if (!doing) return;
  if (words.textContent !== `${doing}…`) words.textContent = `${doing}…`;
  if (fraction) bar.value = fraction;
  else bar.removeAttribute("value");
}

export function hideWork() {
  clearTimeout(showing);
  showing = 0;
  notice.remove();
}
