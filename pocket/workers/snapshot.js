// Keep a copy of Python's memory with the game loaded, which is far quicker to start from.
// It is taken before the journals are there, so it holds none of the player's words.

import { NAME } from "./storage.js";

/**
 * @typedef {object} Snapshot
 * @property {Uint8Array<ArrayBuffer>} memory It is still being filled.
 * @property {Promise<boolean>} whole Resolves when that is over, with whether it is as it was kept.
 *
 * @typedef {[start: number, end: number]} Span Of the memory. Only those that hold anything are kept.
 */

const CACHE = `${NAME} snapshot`;
const ROOM_TO_SPARE = 200e6; // bytes; it must not take the room that writing needs
const BLOCK = 1 << 18; // bytes

/** The memory suits only the release and the browser that made it. */
function keyOf(/** @type {string} */ release) {
  return `${location.origin}/?${new URLSearchParams({ release, browser: navigator.userAgent })}`;
}

/** @param {Uint8Array<ArrayBuffer>} memory */
function spansOf(memory) {
  /** @type {Span[]} */
  const spans = [];
  for (let start = 0; start < memory.length; start += BLOCK) {
    const [end, last] = [Math.min(start + BLOCK, memory.length), spans.at(-1)];
    if (!new Int32Array(memory.buffer, start, (end - start) / 4).some(Boolean)) continue;
    if (last?.[1] === start) last[1] = end;
    else spans.push([start, end]);
  }
  return spans;
}

/**
 * FNV-1a, a word at a time. `crypto.subtle` would copy all of the memory first.
 * @param {Uint8Array<ArrayBuffer>} memory
 * @param {Span[]} spans
 */
function checksumOf(memory, spans) {
  const words = new Int32Array(memory.buffer);
  let sum = 0x811c9dc5 | 0;
  for (const [start, end] of spans) {
    for (let at = start >> 2, last = end >> 2; at < last; at += 1) {
      sum = Math.imul(sum ^ (words[at] ?? 0), 0x01000193);
    }
  }
  return sum;
}

/**
 * Begin to read the snapshot of this release, if there is one.
 * @param {string} release
 * @returns {Promise<Snapshot | null>}
 */
export async function openSnapshot(release) {
  const kept = await caches.match(keyOf(release), { cacheName: CACHE });
  if (!kept?.body) return null;
  /** @type {{ size: number, spans: Span[], checksum: number }} */
  const { size, spans, checksum } = JSON.parse(kept.headers.get("Layout") ?? "");
  const [memory, reader] = [new Uint8Array(size), kept.body.getReader()];
  const fill = async () => {
    let part = new Uint8Array();
    for (let [at, end] of spans) {
      while (at < end) {
        if (!part.length) part = (await reader.read()).value ?? part;
        if (!part.length) return false;
        const taken = part.subarray(0, end - at);
        memory.set(taken, at);
        [at, part] = [at + taken.length, part.subarray(taken.length)];
      }
    }
    return checksumOf(memory, spans) === checksum;
  };
  return { memory, whole: fill().catch(() => false) };
}

/**
 * Keep it in place of any other, if there is room to spare.
 * @param {string} release
 * @param {Uint8Array<ArrayBuffer>} memory
 */
export async function keepSnapshot(release, memory) {
  try {
    await discardSnapshot();
    const { quota = Infinity, usage = 0 } = (await navigator.storage?.estimate?.()) ?? {};
    if (quota - usage < ROOM_TO_SPARE) return;
    const spans = spansOf(memory);
    const layout = { size: memory.length, spans, checksum: checksumOf(memory, spans) };
    const body = new Blob(spans.map((span) => memory.subarray(...span)));
    const headers = { Layout: JSON.stringify(layout) };
    await (await caches.open(CACHE)).put(keyOf(release), new Response(body, { headers }));
  } catch (error) {
    console.warn(error); // the next start is then a slow one too
  } finally {
    free(memory);
  }
}

/** Whether there was one. */
export function discardSnapshot() {
  return caches.delete(CACHE).catch(() => false);
}

/**
 * Give back its memory, whoever still refers to it. An older browser does so at its leisure.
 * @param {Uint8Array<ArrayBuffer>} memory
 */
export function free({ buffer }) {
  if ("transfer" in buffer && buffer.transfer instanceof Function) buffer.transfer(0);
  else structuredClone(buffer, { transfer: [buffer] });
}
