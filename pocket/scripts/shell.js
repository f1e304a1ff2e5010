// The page that stays loaded: it fetches the game, starts it, and shows the last page meanwhile.

import { all, one, store } from "./dom.js";
import { startGame, startWorker } from "./game_client.js";
import { noteGarbage } from "./garbage.js";
import { askToPersist, showWhatApplies, watchKeeping } from "./keeping.js";
import { install, isInstalled, offerUpdates, RELEASE, takeUpdate } from "./releases.js";
import { current, display, open, takeOverAddresses } from "./router.js";
import { readLastPage } from "./storage.js";

const STOPPED = {
  elsewhere: [
    "Open in another tab",
    "The game is in one tab at a time. Nothing is lost.",
    "Play here",
  ],
  download: [
    "The download stopped",
    "Check your connection, and that this device has 100 MB free. It will go on from where it got to.",
    "Try again",
  ],
  storage: [
    "Nothing can be kept here",
    "This browser refuses to store your writing. Allow this site to keep data, or leave the private window.",
    "Try again",
  ],
  crashed: [
    "The game has stopped",
    "Your journal is as last saved, and what you were typing is kept. If this happens again, close other tabs or update your browser.",
    "Open it again",
  ],
};

let stopped = false;

/** @param {keyof typeof STOPPED} why */
function stop(why) {
  if (stopped) return;
  stopped = true;
  const [title = "", text = "", action = ""] = STOPPED[why];
  const dialog = Object.assign(document.createElement("dialog"), { className: "stopped centred" });
  const button = Object.assign(document.createElement("button"), { className: "primary" });
  button.textContent = action;
  button.addEventListener("click", () => location.reload());
  dialog.dataset.stopped = why;
  dialog.append(
    Object.assign(document.createElement("h2"), { className: "rubric", textContent: title }),
    Object.assign(document.createElement("p"), { className: "lead", textContent: text }),
    button,
  );
  dialog.addEventListener("close", () => location.reload());
  document.body.append(dialog);
  dialog.showModal();
}

/** The last page can be read and typed in at once. What is typed waits for the game to start. */
async function reopen(/** @type {import("./storage.js").LastPage} */ last) {
  let touched = false;
  for (const type of ["input", "submit", "click", "keydown"]) {
    addEventListener(type, () => (touched = true), { once: true, capture: true });
  }
  const fresh = fetch(last.address); // first, since it tells the game of the page's pictures
  display(last.html, last.address, true);
  const response = await fresh;
  const html = await response.text();
  if (!touched && current().pathname === last.address) display(html, response.url, true);
}

async function main() {
  if (isInstalled()) startWorker();
  const [loading, begin] = [
    one(document, "#loading", HTMLElement),
    one(document, "#begin", HTMLElement),
  ];
  const first = !store.get("pocket:begun");
  const last = await readLastPage().catch(() => stop("storage"));
  if (stopped) return;
  const returning = last?.release === RELEASE && ["/", last.address].includes(current().pathname);
  if (first && !last) {
    for (const part of all(document, "[data-if=first]", HTMLElement)) part.hidden = false;
    void showWhatApplies();
  }
  loading.hidden = Boolean(returning);
  const [bar, doing] = [
    one(loading, "progress", HTMLProgressElement),
    one(loading, "p", HTMLElement),
  ];
  const registration = await install((done, total) => {
    bar.value = done / total;
    doing.textContent = `Fetching the game: ${Math.floor(done / 1e6)} of ${Math.ceil(total / 1e6)} MB`;
  }).catch(() => stop("download"));
  if (!registration || (await takeUpdate(registration))) return;
  doing.textContent = "Opening the book…";

  const started = startGame(stop);
  takeOverAddresses();
  watchKeeping();
  document.addEventListener("shown", noteGarbage);
  await import("./main.js");
  if (last && returning) await reopen(last);
  else {
    await started;
    if (first && !last) {
      loading.hidden = true;
      begin.hidden = false;
      await new Promise((resolve) =>
        one(begin, "button", HTMLElement).addEventListener("click", resolve),
      );
      store.set("pocket:begun", true);
      void askToPersist();
    }
    await open(current().href, true);
  }
  document.documentElement.dataset.ready = "";
  offerUpdates(registration);
}

main().catch((error) => {
  stop("crashed");
  throw error;
});
