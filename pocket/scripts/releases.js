// Have the service worker fetch the game, and begin a new release only between entries.

import { all, one } from "./dom.js";

export const RELEASE = document.documentElement.dataset.release ?? "";
const CHECK_EVERY = 3_600_000; // milliseconds

/** Whether this page's requests already reach the site's own service worker. */
export function isInstalled() {
  const ours = new URL("service_worker.js", location.href).href;
  return navigator.serviceWorker.controller?.scriptURL === ours;
}

/**
 * Resolves once all that play needs is stored, and this page's requests reach the service worker.
 * @param {(done: number, total: number) => void} progress In bytes.
 */
export async function install(progress) {
  const workers = navigator.serviceWorker;
  const known = await workers.getRegistration();
  const isOurs = known?.scope === new URL(".", location.href).href;
  if (isOurs && known.active && workers.controller) return known;
  workers.addEventListener("message", ({ data }) => data.total && progress(data.done, data.total));
  workers.startMessages();
  const controlled = new Promise((resolve) =>
    workers.addEventListener("controllerchange", resolve),
  );
  const registration = isOurs && known.active ? known : await workers.register("service_worker.js");
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  if (!worker) throw new Error("The service worker was not installed");
  worker.postMessage("claim"); // a forced reload leaves a page without one
  await new Promise((resolve, reject) => {
    worker.addEventListener("statechange", () => worker.state === "redundant" && reject());
    void controlled.then(resolve);
  });
  return registration;
}

/**
 * Change to a release that has been fetched, if there is one. The page is then loaded again.
 * @param {ServiceWorkerRegistration} registration
 */
export async function takeUpdate(registration) {
  if (!registration.waiting) return false;
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  registration.waiting.postMessage("begin");
  return true;
}

/**
 * An update begins when the game is next opened. A game that stays open offers it between turns.
 * @param {ServiceWorkerRegistration} registration
 */
export function offerUpdates(registration) {
  let checked = 0;
  const check = () => {
    if (document.hidden) return;
    registration.active?.postMessage("fetch the rest");
    if (Date.now() - checked < CHECK_EVERY) return;
    checked = Date.now();
    registration.update().catch(() => {}); // offline
  };
  check();
  document.addEventListener("visibilitychange", check);
  addEventListener("online", check);
  document.addEventListener("shown", () => {
    if (!registration.waiting || all(document, "#page textarea", HTMLElement).length) return;
    const notice = Object.assign(document.createElement("p"), { className: "notice" });
    const button = Object.assign(document.createElement("button"), { className: "quiet" });
    button.textContent = "Change to it now";
    button.addEventListener("click", () => takeUpdate(registration));
    notice.append("A new version of the game is ready. ", button);
    one(document, "#page", HTMLElement).prepend(notice);
  });
}
