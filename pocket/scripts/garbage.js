// Have the browser collect its garbage sooner, since a phone closes a heavy tab.
//
// Left alone, Chromium lets about 90 MB of old pages and replies pile up, because most of that lies
// outside the heap that it watches. It does count a buffer, so a large one brings the collection
// forward. Nothing is written to the buffer, so it takes no memory itself.

const EVERY = 6; // calls
const BUFFER = 128e6; // bytes
const AFTER = 200; // milliseconds, by when the new page has been painted

let calls = 0;

/** Call it for each page that is shown, or each move that is answered. */
export function noteGarbage() {
  calls += 1;
  if (calls % EVERY === 0) setTimeout(promptCollection, AFTER);
}

function promptCollection() {
  try {
    void new ArrayBuffer(BUFFER);
  } catch {} // a browser that refuses it has collected first
}
