// Make, repeat, rub out and paint strokes. Lengths are in tenths of a glyph's unit, from its middle.

/**
 * @typedef {{ red: boolean, points: number[] }} Stroke Each point is its x, its y and the width.
 * @typedef {{ strokes: Stroke[], alone: boolean, scan: string, base: string }} Drawing
 * @typedef {{ x: number, y: number }} Point
 * @typedef {Point & { time: number, pressure: number | null }} Sample
 */

export const FOLDS = [3, 4, 5]; // the vertices that a glyph may have
const EXTENT = 10_500; // however it is turned, a point stays within the server's limit
const STEP = { least: 2, most: 20 }; // pixels between the points of a stroke
const FAST = 1.8; // pixels a millisecond, at which a line is thinnest

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** A stroke that is being drawn. It evens out a shaking hand, and swells with pressure or slowness. */
export class Pen {
  /**
   * @param {Sample} first
   * @param {{ red: boolean, nib: number, pixel: number }} how `pixel` is the length of one.
   */
  constructor(first, { red, nib, pixel }) {
    this.nib = nib;
    this.pixel = pixel;
    this.last = first;
    this.at = { x: first.x, y: first.y };
    this.swell = first.pressure === null ? 0.6 : pressed(first.pressure);
    /** @type {Stroke} */
    this.stroke = { red, points: [] };
    this.put(first);
  }

  /** @param {Sample} sample */
  move(sample) {
    const speed = apart(sample, this.last) / this.pixel / Math.max(sample.time - this.last.time, 1);
    const away = apart(sample, this.at) / this.pixel;
    this.last = sample;
    const pull = clamp(away / 14, 0.3, 1);
    if (away * pull < STEP.least) return;
    const slow = 1.35 - 0.85 * Math.min(speed / FAST, 1);
    const wanted = sample.pressure === null ? slow : pressed(sample.pressure);
    const [from, steps] = [this.at, Math.ceil((away * pull) / STEP.most)];
    for (let step = 1; step <= steps; step++) {
      this.swell += (wanted - this.swell) * (sample.pressure === null ? 0.2 : 0.5);
      this.put(between(from, sample, (pull * step) / steps));
    }
  }

  /** The line catches up with the hand, and thins as it leaves the paper. A tap is a dot. */
  lift() {
    if (apart(this.last, this.at) > this.pixel) {
      this.swell *= 0.75;
      this.put(this.last);
    } else if (this.stroke.points.length === 3) this.stroke.points[2] = Math.round(this.nib * 1.7);
    return this.stroke;
  }

  /** @param {Point} point */
  put({ x, y }) {
    this.at = { x, y };
    const within = [x, y].map((along) => Math.round(clamp(along, -EXTENT, EXTENT)));
    this.stroke.points.push(...within, Math.max(Math.round(this.nib * this.swell), 8));
  }
}

/** @param {number} pressure */
function pressed(pressure) {
  return 0.3 + 1.5 * clamp(pressure, 0, 1);
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function apart(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * @param {Point} a
 * @param {Point} b
 * @param {number} share
 */
export function between(a, b, share) {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

/**
 * @param {Stroke} stroke
 * @returns {(Point & { width: number })[]}
 */
function pointsOf({ points }) {
  return Array.from({ length: points.length / 3 }, (_, at) => {
    const [x = 0, y = 0, width = 0] = points.slice(at * 3, at * 3 + 3);
    return { x, y, width };
  });
}

/**
 * @param {Point} point
 * @param {number} turns A share of a circle.
 */
export function turned({ x, y }, turns) {
  const [cos, sin] = [Math.cos(turns * 2 * Math.PI), Math.sin(turns * 2 * Math.PI)];
  return { x: Math.round(x * cos - y * sin), y: Math.round(x * sin + y * cos) };
}

/**
 * A stroke at each of so many vertices.
 * @param {Stroke} stroke
 * @param {number} folds
 * @returns {Stroke[]}
 */
export function repeated(stroke, folds) {
  return Array.from({ length: folds }, (_, fold) => ({
    red: stroke.red,
    points: pointsOf(stroke).flatMap((point) => {
      const { x, y } = turned(point, fold / folds);
      return [x, y, point.width];
    }),
  }));
}

/**
 * How many of the last strokes are one stroke, `repeated`.
 * @param {Stroke[]} strokes
 */
export function copiesAtEnd(strokes) {
  /** @param {number} folds */
  const areCopies = (folds) => {
    const [first, ...others] = strokes.slice(-folds);
    if (!first || strokes.length < folds) return false;
    const [, ...copies] = repeated(first, folds);
    return copies.every(({ points }, at) => {
      const drawn = others[at]?.points ?? [];
      // Browsers may round a sine differently.
      const near = points.every((number, index) => Math.abs(number - (drawn[index] ?? 0)) <= 1);
      return near && drawn.length === points.length;
    });
  };
  return [...FOLDS].reverse().find(areCopies) ?? 1;
}

/**
 * What is left of a stroke outside a circle: the stroke itself, if it is not touched.
 * @param {Stroke} stroke
 * @param {Point} at
 * @param {number} radius
 * @returns {Stroke[]}
 */
export function rubbed(stroke, at, radius) {
  const { points, left, top, right, bottom } = measured(stroke);
  if (apart(at, { x: clamp(at.x, left, right), y: clamp(at.y, top, bottom) }) > radius)
    return [stroke];
  /** @type {number[][]} */
  const pieces = [[]];
  for (const [index, point] of points.entries()) {
    const before = points[index - 1] ?? point;
    const length = apart(before, point);
    const steps = apart(point, at) < radius + length ? Math.ceil((length * 3) / radius) || 1 : 1;
    for (let step = 1; step <= steps; step++) {
      const spot = between(before, point, step / steps);
      if (apart(spot, at) < radius) pieces.push([]);
      else pieces.at(-1)?.push(Math.round(spot.x), Math.round(spot.y), point.width);
    }
  }
  if (pieces.length === 1) return [stroke];
  return pieces.filter((piece) => piece.length > 3).map((points) => ({ red: stroke.red, points }));
}

/** @type {WeakMap<Stroke, ReturnType<typeof measure>>} */
const measures = new WeakMap();

/** @param {Stroke} stroke A finished one, which never changes. */
function measured(stroke) {
  const found = measures.get(stroke) ?? measure(stroke);
  measures.set(stroke, found);
  return found;
}

/**
 * Each point pulls a curve from halfway after the last to halfway to the next, as in the book.
 * @param {Stroke} stroke
 */
function measure(stroke) {
  const points = pointsOf(stroke);
  /** @type {Map<number, Path2D>} */
  const paths = new Map();
  let [left, top, right, bottom, pen] = [Infinity, Infinity, -Infinity, -Infinity, 0];
  for (const [index, point] of points.entries()) {
    const from = between(points[index - 1] ?? point, point, 0.5);
    const to = between(point, points[index + 1] ?? point, 0.5);
    const width = Math.max(Math.round(point.width / 3), 1) * 3;
    const path = paths.get(width) ?? new Path2D();
    paths.set(width, path);
    if (width !== pen) path.moveTo(from.x, from.y);
    path.quadraticCurveTo(point.x, point.y, to.x + (apart(from, to) ? 0 : 0.5), to.y);
    pen = width;
    [left, right] = [Math.min(left, point.x), Math.max(right, point.x)];
    [top, bottom] = [Math.min(top, point.y), Math.max(bottom, point.y)];
  }
  return { points, paths, left, top, right, bottom };
}

/**
 * @param {CanvasRenderingContext2D} paper
 * @param {Stroke[]} strokes
 * @param {{ black: string, red: string }} inks
 */
export function paint(paper, strokes, inks) {
  paper.lineCap = "round";
  paper.lineJoin = "round";
  for (const stroke of strokes) {
    paper.strokeStyle = stroke.red ? inks.red : inks.black;
    for (const [width, path] of measured(stroke).paths) {
      paper.lineWidth = width;
      paper.stroke(path);
    }
  }
}
