// Start the game's worker, and hand it this page's requests in place of a server.

import { store } from "./dom.js";
import { RELEASE } from "./releases.js";
import { current } from "./router.js";
import { NAME } from "./storage.js";
import { answerTask, startTask, tasksOver } from "./task_client.js";

/**
 * @typedef {object} Answer
 * @property {number} status
 * @property {Record<string, string>} headers
 * @property {Uint8Array<ArrayBuffer>} body
 * @property {boolean} stored False if the storage lacks something that has been written.
 */

const SLOW = 400; // milliseconds, after which the page shows that it is working
const SITE = new URL("static/", location.href).href;
const fromNetwork = globalThis.fetch.bind(globalThis);

/** @type {Worker} */
let worker;
/** @type {Promise<unknown>} */
let failed;
/** @type {Promise<unknown>} Requests reach the worker in the order in which they were made. */
let posted = Promise.resolve();
let waiting = 0;
/** @type {Map<number, (answer: Answer | null) => void>} */
const unanswered = new Map();
let count = 0;

export const storage = { full: false };

/** Let Python start, which is slow. The service worker must be there. */
export function startWorker() {
  worker ??= new Worker("static/game.js", { type: "module", name: RELEASE });
  failed ??= new Promise((resolve) => worker.addEventListener("error", resolve));
}

/**
 * One tab owns the journals. The newest takes them, and the storage then refuses the others.
 * @param {(why: "elsewhere" | "storage" | "crashed") => void} stopped
 * @returns {Promise<void>} Resolves when the game can answer.
 */
export function startGame(stopped) {
  /** @type {typeof stopped} */
  const stop = (why) => {
    worker.terminate();
    stopped(why);
  };
  startWorker();
  void failed.then(() => stop("crashed"));
  posted = new Promise((resolve) => {
    const hold = () => {
      resolve(worker.postMessage({ hasLock: true })); // before any request
      return new Promise(() => {});
    };
    navigator.locks.request(NAME, { steal: true }, hold).catch(() => stop("elsewhere"));
  });
  // Nothing that a page asks for can reach the host, even if the service worker is gone.
  globalThis.fetch = fetchFromGame;
  navigator.serviceWorker.addEventListener("message", relay);
  navigator.serviceWorker.startMessages();
  return new Promise((resolve) => {
    worker.addEventListener("message", ({ data }) => {
      if (data.started) resolve();
      else if (data.stopped) stop(data.stopped);
      else if (data.task) startTask(data);
      else unanswered.get(data.id)?.(data.answer);
    });
  });
}

/** The service worker asks for a picture that the page shows, or for the result of a task. */
async function relay(/** @type {MessageEvent} */ { data, ports: [port] }) {
  if (port && data.task) return answerTask(data.task, port);
  if (!port || !data.address) return;
  const found = await askAndFollow(new URL(data.address)).catch(() => null);
  port.postMessage(found?.answer);
}

/**
 * @param {Request} request
 * @returns {Promise<Answer>}
 */
function ask(request) {
  const [id, url] = [++count, new URL(request.url)];
  const headers = {
    ...Object.fromEntries(request.headers),
    cookie: store.get("pocket:cookie") ?? "",
  };
  const head = { id, method: request.method, address: url.pathname + url.search, headers };
  return new Promise((resolve, reject) => {
    unanswered.set(id, (answer) => {
      unanswered.delete(id);
      tasksOver();
      if (!answer) return reject(new TypeError("The game gave no answer"));
      const cookie = answer.headers["set-cookie"]; // the only one is the theme
      if (cookie) store.set("pocket:cookie", cookie.split(";")[0]);
      storage.full = !answer.stored;
      resolve(answer);
    });
    posted = posted
      .then(() => request.arrayBuffer())
      .then((body) => worker.postMessage({ ...head, body }, [body]))
      .catch(reject);
  });
}

/**
 * @param {URL} asked
 * @param {RequestInit} how
 */
async function askAndFollow(asked, { method = "GET", headers = {}, body = null } = {}) {
  let [url, answer] = [asked, await ask(new Request(asked, { method, headers, body }))];
  while (answer.headers.location) {
    url = new URL(answer.headers.location, url);
    answer = await ask(new Request(url, { headers }));
  }
  return { answer, url, redirected: url !== asked };
}

/** @type {typeof fetch} */
async function fetchFromGame(input, how = {}) {
  const asked = new URL(input instanceof Request ? input.url : input, current());
  if (asked.href.startsWith(SITE)) return fromNetwork(asked, how);
  waiting += 1;
  const slow = setTimeout(() => document.body.classList.add("answering"), SLOW);
  try {
    const { answer, url, redirected } = await askAndFollow(asked, how);
    // A busy worker always answers in the end, so a request does not time out.
    if (how.signal?.aborted && how.signal.reason.name !== "TimeoutError") throw how.signal.reason;
    const response = new Response(answer.body.length ? answer.body : null, answer);
    return Object.defineProperties(response, {
      url: { value: url.href },
      redirected: { value: redirected },
    });
  } finally {
    clearTimeout(slow);
    waiting -= 1;
    if (!waiting) document.body.classList.remove("answering");
  }
}
