// Show the pad's paper at its zoom: the guide beneath, the finished strokes, and the one in hand.

import { one } from "./dom.js";
import { clamp, paint } from "./pad_strokes.js";

/** @import { Point, Stroke } from "./pad_strokes.js" */

export const NEAREST = 8;

export class PadView {
  /**
   * @param {HTMLElement} form
   * @param {number} half From the paper's middle to its edge.
   * @param {number} zoom
   * @param {AbortSignal} signal
   */
  constructor(form, half, zoom, signal) {
    this.canvas = one(form, "canvas", HTMLCanvasElement);
    this.beneath = one(form, ".beneath", HTMLElement);
    this.finished = document.createElement("canvas"); // so that a long drawing is painted once
    this.half = half;
    this.zoom = zoom;
    this.middle = { x: 0, y: 0 };
    /** @type {Stroke[]} */
    this.strokes = [];
    /** @type {() => Stroke[]} */
    this.inHand = () => [];
    /** @type {Stroke[] | null} */
    this.painted = null;
    this.frame = 0;
    const resized = new ResizeObserver(() => this.look(1));
    resized.observe(this.canvas);
    signal.addEventListener("abort", () => resized.disconnect());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.look(1), {
      signal,
    });
  }

  /** The length of a pixel. */
  get pixel() {
    const { clientWidth, clientHeight } = this.canvas;
    return (2 * this.half) / Math.max(Math.min(clientWidth, clientHeight), 1) / this.zoom;
  }

  /** @param {Point} point In the window. */
  onPaper({ x, y }) {
    const [box, pixel] = [this.canvas.getBoundingClientRect(), this.pixel];
    return {
      x: this.middle.x + (x - box.x - box.width / 2) * pixel,
      y: this.middle.y + (y - box.y - box.height / 2) * pixel,
    };
  }

  /**
   * Zoom by a factor, and bring what lies under one point of the window to another.
   * @param {number} factor
   * @param {Point} [from]
   * @param {Point} [to]
   */
  look(factor, from, to = from) {
    const held = from ? this.onPaper(from) : this.middle;
    this.zoom = clamp(this.zoom * factor, 1, NEAREST);
    const now = to ? this.onPaper(to) : this.middle;
    const room = this.half * Math.min((this.zoom - 1) * 1.5, 1);
    this.middle = {
      x: clamp(this.middle.x + held.x - now.x, -room, room),
      y: clamp(this.middle.y + held.y - now.y, -room, room),
    };
    this.painted = null;
    this.canvas.dispatchEvent(new Event("looked"));
    this.repaint();
  }

  repaint() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      if (!this.canvas.clientWidth || !this.canvas.clientHeight) return;
      if (this.painted !== this.strokes) this.paintOn(this.finished, this.strokes);
      this.painted = this.strokes;
      this.paintOn(this.canvas, this.inHand(), this.finished);
    });
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Stroke[]} strokes
   * @param {HTMLCanvasElement} [under]
   */
  paintOn(canvas, strokes, under) {
    const [{ clientWidth, clientHeight }, pixel] = [this.canvas, this.pixel];
    const fine = devicePixelRatio;
    const [width, height] = [Math.round(clientWidth * fine), Math.round(clientHeight * fine)];
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const x = clientWidth / 2 - this.middle.x / pixel;
    const y = clientHeight / 2 - this.middle.y / pixel;
    const half = this.half / pixel;
    this.beneath.style.cssText = `left:${x - half}px;top:${y - half}px;width:${2 * half}px;height:${2 * half}px`;
    const paper = canvas.getContext("2d");
    if (!paper) return;
    paper.resetTransform();
    paper.clearRect(0, 0, width, height);
    if (under) paper.drawImage(under, 0, 0);
    paper.setTransform(fine / pixel, 0, 0, fine / pixel, x * fine, y * fine);
    const style = getComputedStyle(this.canvas);
    const [black, red] = [style.getPropertyValue("--ink"), style.getPropertyValue("--rubric")];
    paint(paper, strokes, { black, red });
  }
}
