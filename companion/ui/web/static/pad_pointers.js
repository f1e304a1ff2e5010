// Tell a drawing finger, pen or mouse from a resting palm, and from two fingers that zoom.

import { apart, between } from "./pad_strokes.js";

/**
 * @import { Point } from "./pad_strokes.js"
 * @typedef {{ move: (event: PointerEvent) => void, end: () => void, cancel: () => void }} Gesture
 * @typedef {{ id: number, touch: boolean, began: number, from: Point, at: Point, gone: number }} Contact
 */

// Pixels across. Every browser on an iPhone is Apple's, where a flat finger measures up to 130.
const PALM = navigator.vendor.startsWith("Apple") ? 180 : 70;
const SETTLING = 70; // pixels that a hand may slide as it comes to rest
const PEN_IN_HAND = 10_000; // milliseconds after a pen was near, in which no touch draws
const TOGETHER = 300; // milliseconds within which two fingers land to zoom
const STILL = 12; // pixels

/** @param {MouseEvent} event */
export function placeOf(event) {
  return { x: event.clientX, y: event.clientY };
}

/**
 * @param {HTMLElement} paper
 * @param {(event: PointerEvent) => Gesture | null} begin
 * @param {(factor: number, from: Point, to: Point) => void} pinch
 */
export function followPointers(paper, begin, pinch) {
  /** @type {Contact[]} One that draws, or two that zoom. */
  let contacts = [];
  /** @type {Gesture | null} */
  let gesture = null;
  let penSeen = -Infinity;

  /** @param {"end" | "cancel"} how */
  const stop = (how) => {
    const stopped = gesture;
    [gesture, contacts] = [null, []];
    stopped?.[how]();
  };
  /** @param {PointerEvent} event */
  const isPalm = (event) =>
    event.pointerType === "touch" && Math.max(event.width, event.height) >= PALM;

  paper.addEventListener("pointerdown", (event) => {
    const [touch, now, [first]] = [event.pointerType === "touch", event.timeStamp, contacts];
    if (event.pointerType === "pen") penSeen = now;
    if (isPalm(event) || (touch && (contacts.length > 1 || (first && !first.touch)))) return;
    const at = placeOf(event);
    const contact = { id: event.pointerId, touch, began: now, from: at, at, gone: 0 };
    if (touch && first && now - first.began < TOGETHER) {
      stop("cancel");
      contacts = [first, contact];
      return;
    }
    if (touch && gesture && first && first.gone > STILL) return;
    stop(first?.touch ? "cancel" : "end"); // a touch that was there already is the hand, resting
    contacts = [contact];
    if (event.isTrusted) paper.setPointerCapture(event.pointerId);
    if (!(touch && now - penSeen < PEN_IN_HAND)) gesture = begin(event);
  });

  paper.addEventListener("pointermove", (event) => {
    if (event.pointerType === "pen") penSeen = event.timeStamp;
    const contact = contacts.find((each) => each.id === event.pointerId);
    if (!contact) return;
    if (isPalm(event) && contact.gone < SETTLING) return stop("cancel"); // it spread as it settled
    const [was, other] = [contact.at, contacts.find((each) => each !== contact)?.at];
    contact.at = placeOf(event);
    contact.gone = Math.max(contact.gone, apart(contact.from, contact.at));
    if (other) {
      const factor = apart(contact.at, other) / (apart(was, other) || 1);
      return pinch(factor, between(was, other, 0.5), between(contact.at, other, 0.5));
    }
    const all = event.getCoalescedEvents?.() ?? [];
    for (const each of all.length ? all : [event]) gesture?.move(each);
  });

  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    paper.addEventListener(type, (event) => {
      const contact = contacts.find((each) => each.id === event.pointerId);
      if (!contact?.touch) return contact && stop("end");
      const rested = contact.gone < STILL && event.timeStamp - contact.began > 3 * TOGETHER;
      stop(rested || (type === "pointercancel" && contact.gone < SETTLING) ? "cancel" : "end");
    });
  }
  // Safari would otherwise select text, or zoom the page, on a quick second stroke.
  for (const type of ["touchstart", "touchmove", "contextmenu"]) {
    paper.addEventListener(type, (event) => event.cancelable && event.preventDefault(), {
      passive: false,
    });
  }
}
