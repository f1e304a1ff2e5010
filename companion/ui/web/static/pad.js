// The drawing pad: its tools, and the drawing with all that can be undone.

import { all, one, say, store, warn } from "./dom.js";
import { shortcutLetter } from "./keys.js";
import { keepingDraft } from "./pad_drafts.js";
import { followPointers, placeOf } from "./pad_pointers.js";
import {
  apart,
  between,
  copiesAtEnd,
  FOLDS,
  Pen,
  repeated,
  rubbed,
  turned,
} from "./pad_strokes.js";
import { NEAREST, PadView } from "./pad_view.js";

/**
 * @import { Draft } from "./pad_drafts.js"
 * @import { Gesture } from "./pad_pointers.js"
 * @import { Drawing } from "./pad_strokes.js"
 * @typedef {object} Given
 * @property {string} place
 * @property {Drawing} kept
 * @property {Draft | null} draft
 * @property {number} half From the paper's middle to its edge, in a glyph's units.
 * @property {number} zoom At which it opens.
 * @property {number} folds The glyph's vertices. A sketch has none, and any symmetry.
 * @property {{ strokes: number, points: number }} limits
 */

const NIBS = { Fine: 30, Medium: 62, Broad: 150 };
const ERASER = 11; // pixels, from its middle
const PEN_ERASER = 32; // the bit of `buttons` that is a pen's other end
const TOOLS = "pad-tools"; // the key under which the browser keeps those last in hand
const FULL = "The drawing can hold no more. Keep it, or rub something out first.";

/**
 * @param {HTMLElement} form
 * @param {AbortSignal} signal
 */
export function drawingPad(form, signal) {
  if (!(form instanceof HTMLFormElement)) return;
  /** @type {Given} */
  const given = JSON.parse(form.dataset.pad ?? "");
  const view = new PadView(form, given.half * 10, given.zoom, signal);
  /** @param {Drawing} together */
  const joined = (together) => {
    history.past.push(drawing);
    drawing = together;
    show();
  };
  const drafts = keepingDraft(form, given, joined, signal);
  const [alone] = all(form, "[data-alone]", HTMLInputElement);
  let drawing = drafts.halfMade ?? given.kept;
  /** @type {Record<"past" | "undone", Drawing[]>} */
  const history = { past: [], undone: [] };
  let { tool, folds, nib } = toolsInHand(given, drafts.halfMade);

  const show = () => {
    view.strokes = drawing.strokes;
    view.repaint();
    if (alone) alone.checked = drawing.alone;
    for (const scan of all(form, "[data-scan]", HTMLElement))
      scan.hidden = scan.dataset.scan !== drawing.scan;
    showTools();
  };
  const showTools = () => {
    /** @type {Record<string, boolean>} */
    const idle = {
      undo: !history.past.length && !drawing.strokes.length,
      redo: !history.undone.length,
      nearer: view.zoom >= NEAREST,
      further: view.zoom <= 1,
      clear: !isDrawn(drawing),
      revert: drawing === given.kept,
    };
    for (const button of all(form, "[data-act]", HTMLButtonElement)) {
      const [act, label] = [button.dataset.act ?? "", button.querySelector("span")];
      button.disabled = idle[act] ?? false;
      if (button.hasAttribute("aria-pressed"))
        button.setAttribute("aria-pressed", String(act === "symmetry" ? folds > 1 : act === tool));
      if (act === "nib" && label) label.textContent = nib;
      if (act === "symmetry" && label)
        label.textContent = folds > 1 ? `${folds} times` : "Symmetry";
    }
    form.style.setProperty("--nib", String(NIBS[nib] / 28));
  };
  /** @param {Drawing} next */
  const become = (next) => {
    drawing = next;
    drafts.changed(drawing);
    show();
  };
  /** @param {Drawing} next */
  const change = (next) => {
    const points = next.strokes.reduce((sum, stroke) => sum + stroke.points.length / 3, 0);
    if (next.strokes.length > given.limits.strokes || points > given.limits.points) {
      warn(FULL);
      return show();
    }
    history.past.push(drawing);
    history.undone = [];
    become(next);
  };

  /** @param {PointerEvent} event */
  const sampleOf = (event) => ({
    ...view.onPaper(placeOf(event)),
    time: event.timeStamp,
    pressure: event.pointerType === "pen" ? event.pressure : null,
  });
  /** @type {(event: PointerEvent) => Gesture} */
  const inking = (event) => {
    const how = { red: tool === "red", nib: NIBS[nib], pixel: view.pixel };
    const pen = new Pen(sampleOf(event), how);
    view.inHand = () => repeated(pen.stroke, folds);
    view.repaint();
    const cancel = () => {
      view.inHand = () => [];
      view.repaint();
    };
    return {
      move(event) {
        pen.move(sampleOf(event));
        view.repaint();
      },
      end() {
        cancel();
        change({ ...drawing, strokes: [...drawing.strokes, ...repeated(pen.lift(), folds)] });
      },
      cancel,
    };
  };
  /** @type {(event: PointerEvent) => Gesture} */
  const erasing = (event) => {
    const radius = ERASER * view.pixel;
    let last = sampleOf(event);
    /** @param {PointerEvent} event */
    const move = (event) => {
      const to = sampleOf(event);
      const steps = Math.ceil((2 * apart(last, to)) / radius) || 1;
      for (let step = 0; step < steps * folds; step++) {
        const along = between(last, to, (Math.floor(step / folds) + 1) / steps);
        const at = turned(along, step / folds);
        const left = view.strokes.flatMap((stroke) => rubbed(stroke, at, radius));
        if (view.strokes.some((stroke, index) => stroke !== left[index])) view.strokes = left;
      }
      last = to;
      view.repaint();
    };
    move(event);
    const end = () =>
      view.strokes !== drawing.strokes && change({ ...drawing, strokes: view.strokes });
    return { move, end, cancel: show };
  };
  /** @type {(event: PointerEvent) => Gesture} */
  const moving = (event) => {
    let last = placeOf(event);
    /** @param {PointerEvent} event */
    const move = (event) => {
      view.look(1, last, placeOf(event));
      last = placeOf(event);
    };
    return { move, end() {}, cancel() {} };
  };
  /** @param {PointerEvent} event */
  const begin = (event) => {
    if (form.getAttribute("aria-busy") === "true") return null;
    if (event.buttons & PEN_ERASER) return erasing(event);
    if (event.button > 0 || tool === "move") return moving(event);
    return tool === "erase" ? erasing(event) : inking(event);
  };
  followPointers(view.canvas, begin, (factor, from, to) => view.look(factor, from, to));

  const asking = one(form, "dialog", HTMLDialogElement);
  asking.addEventListener("click", () => asking.close());
  /** @type {Record<string, () => void>} */
  const acts = {
    nib() {
      nib = nib === "Fine" ? "Medium" : nib === "Medium" ? "Broad" : "Fine";
    },
    symmetry() {
      const ways = given.folds ? [1, given.folds] : [1, ...FOLDS];
      folds = ways[ways.indexOf(folds) + 1] ?? 1;
      say(folds > 1 ? `Each stroke is drawn ${folds} times.` : "Symmetry is off.");
    },
    undo() {
      // What was drawn before this page was opened is taken back stroke by stroke.
      const { strokes } = drawing;
      const shorter = { ...drawing, strokes: strokes.slice(0, -copiesAtEnd(strokes)) };
      const before = history.past.pop() ?? (strokes.length ? shorter : null);
      if (!before) return;
      history.undone.push(drawing);
      become(before);
    },
    redo() {
      const after = history.undone.pop();
      if (!after) return;
      history.past.push(drawing);
      become(after);
    },
    nearer: () => view.look(1.6),
    further: () => view.look(1 / 1.6),
    clear: () => asking.showModal(),
    "clear-all": () => change({ ...drawing, strokes: [], scan: "" }),
    revert: () => change(given.kept),
  };
  for (const button of all(form, "[data-act]", HTMLElement)) {
    const act = button.dataset.act ?? "";
    button.addEventListener("click", () => {
      if (act in acts) acts[act]?.();
      else tool = act;
      store.set(TOOLS, { place: given.place, tool, folds, nib });
      showTools();
    });
  }
  alone?.addEventListener("change", () => change({ ...drawing, alone: alone.checked }));
  form.addEventListener("submit", () => {
    one(form, "[name=drawing]", HTMLInputElement).value = JSON.stringify(drawing);
  });
  view.canvas.addEventListener("looked", showTools);
  view.canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const by = event.deltaY * (event.ctrlKey ? 5 : 1) * (event.deltaMode ? 30 : 1);
      view.look(Math.exp(-Math.max(Math.min(by, 150), -150) / 500), placeOf(event));
    },
    { passive: false },
  );
  /** @param {KeyboardEvent} event */
  const undoByKey = (event) => {
    const key = shortcutLetter(event);
    if (!["z", "y"].includes(key)) return;
    event.preventDefault();
    acts[key === "y" || event.shiftKey ? "redo" : "undo"]?.();
  };
  document.addEventListener("keydown", undoByKey, { signal });
  show();
}

/**
 * The tools as they were left at this place; or else those that suit it.
 * @param {Given} given
 * @param {Drawing | undefined} halfMade
 * @returns {{ tool: string, folds: number, nib: keyof NIBS }}
 */
function toolsInHand(given, halfMade) {
  const left = store.get(TOOLS);
  if (left?.place === given.place) return { ...left, tool: left.tool === "red" ? "red" : "black" };
  const nib = given.zoom > 1 ? "Fine" : "Medium";
  return { tool: "black", folds: copiesAtEnd(halfMade?.strokes ?? []), nib };
}

/** @param {Drawing} drawing */
function isDrawn(drawing) {
  return Boolean(drawing.strokes.length || drawing.scan);
}
