// Run the tasks that Python waits for, most in a worker that is ended afterwards to free its memory.

import { hideWork, showWork } from "./work_notice.js";

/**
 * @typedef {{ task: string, name: string, options: any }} Task
 * @typedef {{ outcome: string, data?: unknown }} Result
 */

const SITE = new URL("..", import.meta.url).href;
// Milliseconds for which an idle worker is kept. The model and Typst are slow to load, and the muse
// and the book's preview are often wanted again.
const LINGER = { usual: 5000, loaded: 45_000 };
/** @type {Record<string, string>} What the player is told of those that may be slow, and may stop. */
const DOING = {
  typeset: "Setting the pages",
  embed: "The muse is reading",
  keep: "Downloading",
  request: "The muse is asking its server",
};
const STOPPED = { outcome: "stopped" };

/** @type {{ worker: Worker, script: string, hasModel: boolean, hasTypst: boolean } | null} */
let running = null;
let ending = 0;
/** @type {{ id: string, result: Promise<Result> } | null} It may be asked for more than once. */
let latest = null;
// These two last until the game answers the request that it is working on.
let [stopped, reported] = [false, false];
/** @type {(result: Result) => void} */
let settle = () => {};

/** @type {Record<string, (options: any) => Promise<unknown>>} */
const ON_THE_PAGE = {
  /** @param {{ doing: string, fraction: number }} progress */
  async progress({ doing, fraction }) {
    reported = true;
    showWork(doing, fraction);
    return "";
  },
  /** @param {string[]} paths Of the site's files. Gives those that are not kept. */
  async lacking(paths) {
    const kept = await Promise.all(
      paths.map((path) => caches.match(SITE + path, { ignoreSearch: true })),
    );
    return JSON.stringify(paths.filter((_, at) => !kept[at]));
  },
};

function endWorker() {
  clearTimeout(ending);
  running?.worker.terminate();
  running = null;
}

/**
 * @param {Task} task
 * @returns {Promise<Result>}
 */
function inWorker(task) {
  const script = task.name === "request" ? "static/requests.js" : "static/tasks.js";
  const [model, typst] = [task.name === "embed", task.name === "typeset"];
  // A phone may not have the memory for both.
  const crowded = (typst && running?.hasModel) || (model && running?.hasTypst);
  if (crowded || running?.script !== script) endWorker();
  clearTimeout(ending);
  running ??= {
    worker: new Worker(script, { type: "module" }),
    script,
    hasModel: false,
    hasTypst: false,
  };
  running.hasModel ||= model;
  running.hasTypst ||= typst;
  const { worker, hasModel, hasTypst } = running;
  return new Promise((resolve) => {
    settle = (result) => {
      settle = () => {};
      resolve(result);
      if (result.outcome !== "done") endWorker();
      else ending = setTimeout(endWorker, hasModel || hasTypst ? LINGER.loaded : LINGER.usual);
    };
    worker.onmessage = ({ data }) => settle(data);
    worker.onerror = () => settle({ outcome: "unavailable" });
    worker.postMessage(task);
  });
}

/**
 * @param {Task} task
 * @returns {Promise<Result>}
 */
async function run(task) {
  const [here, doing] = [ON_THE_PAGE[task.name], DOING[task.name]];
  if (here) {
    return here(task.options).then(
      (data) => ({ outcome: "done", data }),
      () => ({ outcome: "unavailable" }),
    );
  }
  if (doing && stopped) return STOPPED;
  if (!doing) return inWorker(task);
  const stop = () => {
    stopped = true;
    if (latest?.id === task.task) settle(STOPPED);
  };
  // What Python has reported of its progress says more than the name of one piece of it.
  showWork(reported && ["keep", "embed"].includes(task.name) ? "" : doing, 0, stop);
  return inWorker(task);
}

/** @param {Task} task */
export function startTask(task) {
  latest = { id: task.task, result: run(task) };
}

/** The game has answered, so it waits for nothing. */
export function tasksOver() {
  [stopped, reported, latest] = [false, false, null];
  hideWork();
}

/**
 * @param {string} id
 * @param {MessagePort} port
 */
export async function answerTask(id, port) {
  if (latest?.id === id) port.postMessage(await latest.result);
  else port.postMessage(null);
}

// Typst takes much memory, which play should have back at once.
document.addEventListener("shown", () => {
  if (running?.hasTypst && !latest && !document.getElementById("preview")) endWorker();
});
