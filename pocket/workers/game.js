// The game's worker. It answers one request at a time, and stores what that wrote before answering.

import { unpack, watched } from "./file_system.js";
import { noteGarbage } from "./garbage.js";
import { startPython } from "./python.js";
import { discardSnapshot } from "./snapshot.js";
import { OwnedFiles, TakenOver } from "./storage.js";

/**
 * @typedef {{ id: number, method: string, address: string, headers: Record<string, string>, body: ArrayBuffer }} Asked
 * @typedef {{ status: number, headers: Record<string, string>, body: Uint8Array<ArrayBuffer> }} Answer
 */

const SITE = new URL("..", import.meta.url).href;
const FULL =
  "That is not saved, because this device’s storage is full. Your words are still here. Free some space and try again, or save a copy from More.";
// Requests that take a copy away, which a player with no room needs most.
const TAKES_A_COPY = /^\/(zip|copy(\/.*)?|g\/[^/]+\/(book\/preview|card))$/;
const PLAY_PAGE = /^\/g\/[^/?]+$/;
const QUIET = { readAhead: 150, storeCache: 3000 }; // milliseconds without a request

const storage = new OwnedFiles();
const release = self.name;
const starting = startPython(release); // it touches no journal, so it need not wait for the lock
/** @type {import("./storage.js").LastPage | null} */
let lastPage = null;
let lastPageStored = true;
/** @type {any} */
let pocket;
/** @type {ReturnType<typeof watched>} */
let changes;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {number[]} */
let timers = [];

/** @param {() => unknown} work */
function inTurn(work) {
  queue = queue.then(work).catch(async (error) => {
    console.error(error);
    if (!(error instanceof TakenOver)) await discardSnapshot(); // in case the fault is in it
    postMessage({ stopped: error instanceof TakenOver ? "elsewhere" : "crashed" });
    return new Promise(() => {});
  });
}

addEventListener("message", ({ data }) => {
  if (data.hasLock) return inTurn(start);
  timers.forEach(clearTimeout);
  inTurn(async () => {
    const answer = await respond(data);
    postMessage({ id: data.id, answer }, [answer.body.buffer]);
    if (data.headers.prefer) noteGarbage();
    timers.forEach(clearTimeout);
    timers = [
      setTimeout(inTurn, QUIET.readAhead, readAhead),
      setTimeout(inTurn, QUIET.storeCache, () => store(true)),
    ];
  });
});

function readAhead() {
  if (pocket.read_ahead()) timers.push(setTimeout(inTurn, 0, readAhead));
}

async function start() {
  const files = storage.take().catch(() => null);
  const pyodide = await starting;
  performance.mark("python");
  const stored = await files;
  if (!stored) {
    postMessage({ stopped: "storage" });
    return new Promise(() => {});
  }
  changes = watched(pyodide.FS, stored);
  /** @param {ArrayBuffer | any} data */
  const unpackFromPython = (data) => unpack(pyodide.FS, data.toJs().buffer);
  pocket = pyodide.pyimport("pocket_start").start(callTask, unpackFromPython);
  performance.mark("game");
  postMessage({ started: true });
}

/**
 * Have the page run a task, and wait. Python cannot await, and without special headers a worker
 * can block on nothing but a synchronous request. The service worker answers that.
 * @param {string} name
 * @param {string} options
 * @param {any[]} given Python's bytes.
 */
function callTask(name, options, ...given) {
  const [task, data] = [crypto.randomUUID(), given.map((each) => each.toJs())];
  postMessage(
    { task, name, options: JSON.parse(options), data },
    data.map((each) => each.buffer),
  );
  for (let failures = 0; failures < 5; ) {
    const request = new XMLHttpRequest();
    request.open("GET", `${SITE}task/${task}`, false);
    request.responseType = "arraybuffer";
    try {
      request.send();
    } catch {} // the service worker was stopped, and the next request starts it again
    const outcome = request.getResponseHeader("Outcome");
    if (!outcome) failures += 1;
    else if (outcome !== "running") return { outcome, data: new Uint8Array(request.response) };
  }
  return { outcome: "unavailable", data: new Uint8Array() };
}

/**
 * @param {Omit<Asked, "id">} asked
 * @returns {Promise<Answer>}
 */
async function fromPython({ method, address, headers, body }) {
  const answering = pocket.answer(JSON.stringify([method, address, headers]), new Uint8Array(body));
  const pair = await answering;
  const [head, bytes] = pair.toJs();
  pair.destroy();
  const [status, named] = JSON.parse(head);
  return { status, headers: named, body: bytes };
}

/** @param {Asked} asked */
async function respond(asked) {
  const answer = await fromPython(asked);
  await noteLastPage(asked, answer);
  const stored = await store(false);
  if (stored || asked.method === "GET" || TAKES_A_COPY.test(asked.address)) {
    return { ...answer, stored };
  }
  // A form shows the text of a reply that is no page, and a draft or a picture reads JSON.
  const refusal = asked.headers.prefer ? FULL : JSON.stringify({ error: FULL });
  return { status: 409, headers: {}, body: new TextEncoder().encode(refusal), stored };
}

/**
 * Keep the page of play that the shell shows on reopening. It is never older than the files.
 * @param {Asked} asked
 * @param {Answer} answer
 */
async function noteLastPage(asked, answer) {
  const before = lastPage;
  const isPost = asked.method === "POST";
  let address = answer.headers["content-location"] ?? (isPost ? "" : asked.address);
  let page = answer;
  if (isPost && before && asked.address === `${before.address}/draft`) {
    address = before.address;
    const headers = { cookie: asked.headers.cookie ?? "" };
    page = await fromPython({ method: "GET", address, headers, body: new ArrayBuffer(0) });
  }
  if (PLAY_PAGE.test(address) && page.status === 200) {
    lastPage = { release, address, html: new TextDecoder().decode(page.body) };
  } else if (isPost && !TAKES_A_COPY.test(asked.address)) lastPage = null;
  else return;
  lastPageStored = false;
}

/**
 * Whether the storage now has all the changes. If not, the next call tries them again.
 * @param {boolean} cache
 */
async function store(cache) {
  const { files, stored } = changes(cache);
  if (!files.size && (cache || (lastPageStored && !storage.isFull))) return true;
  const save = () => storage.save(files, cache ? undefined : lastPage);
  await save();
  if (storage.isFull && (await discardSnapshot())) await save();
  if (storage.isFull) return false;
  stored();
  if (!cache) lastPageStored = true;
  return true;
}
