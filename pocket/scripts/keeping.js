// Tell the player when the browser may lose their journal, and offer a backup in one tap.

import { all, one, say, warn } from "./dom.js";
import { storage } from "./game_client.js";
import { fileOf } from "./router.js";
import { offerToSend, send } from "./sending.js";

const LITTLE_ROOM = 5e6; // bytes
const SAYS = {
  full: "This device’s storage is full, so nothing new is being kept. Save a copy now, and then free some space.",
  nearlyFull: "This device’s storage is nearly full. Free some space before you write.",
  unsafe: "This browser may delete your journal. ",
  failed: "The copy could not be made. Try Back up and restore, under More.",
};
const isApple = "standalone" in navigator && navigator.maxTouchPoints > 0;

/** @type {(Event & { prompt?: () => void }) | null} */
let installer = null;
let [safe, cramped] = [true, false];

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installer = event;
  void showWhatApplies();
});
addEventListener("appinstalled", askToPersist);
addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest("[data-install]"))) return;
  installer?.prompt?.();
  installer = null;
  void showWhatApplies();
});

export async function askToPersist() {
  await navigator.storage?.persist?.().catch(() => false);
  await showWhatApplies();
}

/** Show or hide each part of the page that has a `data-if`. */
export async function showWhatApplies() {
  const installed = matchMedia("(display-mode: standalone)").matches;
  const persisted = Boolean(await navigator.storage?.persisted?.().catch(() => false));
  const { quota = Infinity, usage = 0 } =
    (await navigator.storage?.estimate?.().catch(() => null)) ?? {};
  [safe, cramped] = [persisted || (installed && isApple), quota - usage < LITTLE_ROOM];
  const facts = {
    safe: persisted,
    unsafe: !safe && !installed,
    apple: isApple,
    installable: Boolean(installer),
    other: !isApple && !installer,
  };
  for (const [fact, holds] of Object.entries(facts)) {
    for (const part of all(document, `[data-if=${fact}]`, HTMLElement)) part.hidden = !holds;
  }
}

export function watchKeeping() {
  void (matchMedia("(display-mode: standalone)").matches ? askToPersist() : showWhatApplies());
  document.addEventListener("shown", () => {
    const page = one(document, "#page", HTMLElement);
    const betweenTurns = page.querySelector("[data-decision=action], [data-ended]");
    if (storage.full) page.prepend(notice(SAYS.full), offer("always"));
    else if (cramped) page.prepend(notice(SAYS.nearlyFull));
    else if (betweenTurns) page.append(offer(safe ? "" : "with warning"));
    page.querySelector("[data-copy-offer]")?.append(offer("always"));
    offerToSend(page);
    void showWhatApplies();
  });
}

/** @param {string} textContent */
function notice(textContent) {
  return Object.assign(document.createElement("p"), { className: "notice", textContent });
}

function keepingLink() {
  const line = Object.assign(document.createElement("p"), { className: "note" });
  const link = Object.assign(document.createElement("a"), { href: "#/keeping" });
  link.textContent = "Keep it safe";
  line.append(SAYS.unsafe, link, ".");
  return line;
}

/**
 * How many words are in no backup, and a button. With no such words it is hidden, unless `always`.
 * @param {"" | "always" | "with warning"} how
 */
function offer(how) {
  const box = Object.assign(document.createElement("div"), {
    className: "copy-offer",
    hidden: how !== "always",
  });
  const line = Object.assign(document.createElement("p"), { textContent: "\u00a0" });
  const button = Object.assign(document.createElement("button"), { className: "button" });
  button.textContent = "Save a copy";
  box.append(line, ...(how === "with warning" ? [keepingLink()] : []), button);
  const count = async () => {
    const { words } = await (await fetch("/copy")).json();
    const some = words === 1 ? "1 word is" : `${words.toLocaleString("en")} words are`;
    line.textContent = words ? `${some} in no backup yet.` : "Every word is in a backup.";
    if (words) box.hidden = false;
  };
  button.addEventListener("click", async () => {
    button.disabled = true;
    await saveCopy().then(count, () => warn(SAYS.failed));
    button.disabled = false;
    say(line.textContent);
  });
  setTimeout(() => box.isConnected && count().catch(() => {}), 300); // after the page's pictures
  return box;
}

/** It counts as a backup unless the player cancels. */
async function saveCopy() {
  const made = await fetch("/copy", { method: "POST", body: new URLSearchParams() });
  const backup = made.headers.get("Backup");
  if (!backup) throw new Error("No backup was made");
  if (!(await send(await fileOf(made)))) return;
  await fetch(`/copy/${backup}`, { method: "POST", body: new URLSearchParams() });
}
