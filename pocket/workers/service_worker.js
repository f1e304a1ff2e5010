// Keep the site's files for use offline, and pass on to the page what only the game can answer.
// It remembers nothing between events, so the browser may stop it at any time.

/**
 * Each file by its path. A `packed` one is served gzipped, and a `later` one is not needed to play.
 * `build.py` fills this in, so a release changes this script, which is how a browser learns of it.
 * @type {Record<string, { digest: string, size: number, type: string, packed: boolean, later: boolean }>}
 */
const FILES = {};

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = worker.registration.scope;
const CACHE = `grimoire:${new URL(SITE).pathname}`;
const TASK_PATIENCE = 10_000; // milliseconds; a browser ends a longer event
// For the workers, which take no policy from the page. They run WebAssembly, but no text as script.
const WORKER_POLICY =
  "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
// Typst's compiler makes its default callbacks with `new Function`, and cannot be built without.
const TASKS = { path: "static/tasks.js", policy: WORKER_POLICY.replace("wasm-", "") };
// The one worker that asks a muse's server, at whatever address the player has named.
const REQUESTS = {
  path: "static/requests.js",
  policy: "default-src 'none'; connect-src https: http:",
};
const WANTED = "wanted/"; // each folder in it is fetched only when the game asks for it
const PICTURE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

/** A file is stored under its digest, so two releases share what has not changed. */
function keyOf(/** @type {string} */ path) {
  return `${SITE}${path}?${encodeURIComponent(FILES[path]?.digest ?? "")}`;
}

/**
 * A file of this release, from the cache or else from the host. Only a whole one is stored.
 * @param {string} path
 * @param {(bytes: number) => void} arrived
 */
async function file(path, arrived = () => {}) {
  const [cache, about] = [await caches.open(CACHE), FILES[path]];
  const kept = await cache.match(keyOf(path));
  if (kept || !about) {
    arrived(about?.size ?? 0);
    return kept ?? Response.error();
  }
  const response = await fetch(`${SITE}${path}${about.packed ? ".packed" : ""}`, {
    cache: "no-cache",
  });
  if (!response.ok || !response.body) throw new Error(`${path} is missing`);
  const parts = [];
  for (
    let reader = response.body.getReader(), part = await reader.read();
    !part.done;
    part = await reader.read()
  ) {
    parts.push(part.value);
    arrived(part.value.length);
  }
  const sent = new Blob(parts);
  const found = new Uint8Array(await crypto.subtle.digest("SHA-256", await sent.arrayBuffer()));
  if (btoa(String.fromCharCode(...found)) !== about.digest) throw new Error(`${path} has changed`);
  const body = about.packed
    ? await new Response(sent.stream().pipeThrough(new DecompressionStream("gzip"))).blob()
    : sent;
  /** @type {Record<string, string>} */
  const headers = { "Content-Type": about.type, "X-Content-Type-Options": "nosniff" };
  if (about.type === "text/javascript") headers["Content-Security-Policy"] = WORKER_POLICY;
  for (const own of [REQUESTS, TASKS])
    if (path === own.path) headers["Content-Security-Policy"] = own.policy;
  await cache.put(keyOf(path), new Response(body, { headers }));
  return new Response(body, { headers });
}

/** A first visit waits only for what play needs. An update is fetched whole, with what was wanted. */
async function install() {
  const kept = (await (await caches.open(CACHE)).keys()).map(({ url }) => url);
  /** @param {string} path */
  const isInUse = (path) =>
    !path.startsWith(WANTED) || kept.some((url) => url.startsWith(new URL(".", SITE + path).href));
  const wanted = Object.entries(FILES).filter(
    ([path, { later }]) => !later || (worker.registration.active && isInUse(path)),
  );
  const total = wanted.reduce((sum, [, { size }]) => sum + size, 0);
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  let [done, told] = [0, 0];
  /** @param {number} bytes */
  const arrived = (bytes) => {
    done += bytes;
    if (done - told < total / 100) return;
    told = done;
    for (const page of pages) page.postMessage({ done, total });
  };
  const results = await Promise.allSettled(wanted.map(([path]) => file(path, arrived)));
  for (const result of results) if (result.status === "rejected") throw result.reason;
}

async function activate() {
  await worker.clients.claim();
  if (worker.registration.installing) return; // what it has fetched so far would be deleted
  const [cache, wanted] = [await caches.open(CACHE), new Set(Object.keys(FILES).map(keyOf))];
  for (const request of await cache.keys())
    if (!wanted.has(request.url)) await cache.delete(request);
}

async function fetchTheRest() {
  for (const [path, { later }] of Object.entries(FILES))
    if (later && !path.startsWith(WANTED)) await file(path).catch(() => {});
}

/**
 * @param {Client} page
 * @param {object} question
 * @returns {Promise<any>}
 */
function ask(page, question) {
  const { port1, port2 } = new MessageChannel();
  page.postMessage(question, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/** The result of a task that the game's worker waits for, from whichever page is running it. */
async function taskResult(/** @type {string} */ task) {
  const pages = await worker.clients.matchAll({ includeUncontrolled: true });
  const result = await new Promise((resolve) => {
    setTimeout(resolve, TASK_PATIENCE, { outcome: "running" });
    const asked = pages.map((page) => ask(page, { task }).then((found) => found && resolve(found)));
    void Promise.all(asked).then(() => resolve({ outcome: "running" })); // it has yet to hear of it
  });
  return new Response(result.data ?? "", { headers: { Outcome: result.outcome } });
}

/** A picture that a page shows. */
async function picture(/** @type {FetchEvent} */ event) {
  const page = await worker.clients.get(event.clientId);
  const answer = page && (await ask(page, { address: event.request.url }));
  if (!answer) return Response.error();
  const headers = {
    "Content-Type": answer.headers["content-type"] ?? "",
    "Content-Security-Policy": PICTURE_POLICY,
    "Cache-Control": "no-store",
  };
  return new Response(answer.body, { status: answer.status, headers });
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("message", (event) => {
  if (event.data === "begin") event.waitUntil(worker.skipWaiting());
  if (event.data === "claim") event.waitUntil(worker.clients.claim().catch(() => {}));
  if (event.data === "fetch the rest") event.waitUntil(fetchTheRest());
});
worker.addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (url.origin !== location.origin) return; // a muse's server
  const address = url.origin + url.pathname;
  const path = address.startsWith(SITE) ? address.slice(SITE.length) || "index.html" : "";
  const shared = `static/${url.pathname.match(/^\/static\/\w+\/(.*)/)?.[1]}`; // as a page names it
  if (Object.hasOwn(FILES, path)) event.respondWith(file(path));
  // Only the site's own files are ever opened as pages, so nothing of a player's can run as one.
  else if (event.request.mode === "navigate") return;
  else if (path.startsWith("task/")) event.respondWith(taskResult(path.slice("task/".length)));
  else if (Object.hasOwn(FILES, shared)) event.respondWith(file(shared));
  else event.respondWith(picture(event));
});
