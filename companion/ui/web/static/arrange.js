// Rearrange a finished spell's words by hand, or with the arrow keys, and strike some out.

import { all, fill, formOf, one, say } from "./dom.js";

const SLACK = 6; // pixels that a finger may wander in a tap

/** @param {HTMLElement} list */
export function arranging(list) {
  const line = one(formOf(list), "#line", HTMLTextAreaElement);
  const tiles = () => all(list, ".tile", HTMLButtonElement);
  const kept = () => tiles().filter((tile) => tile.getAttribute("aria-pressed") === "true");
  const changed = () => {
    fill(
      line,
      kept()
        .map((tile) => tile.textContent)
        .join(" "),
    );
    say(line.value);
  };
  restore(list, tiles(), line.value);
  requestAnimationFrame(() => list.scrollIntoView({ block: "nearest" })); // clear of the bar

  for (const tile of tiles()) {
    let dragged = false;
    tile.addEventListener("click", () => {
      const struck = tile.getAttribute("aria-pressed") === "false";
      if (dragged || (!struck && kept().length === 1)) return;
      tile.setAttribute("aria-pressed", String(struck));
      changed();
    });
    tile.addEventListener("keydown", (event) => {
      dragged = false;
      const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const forwards = getComputedStyle(list).direction === "rtl" ? -1 : 1;
      const other = way && tiles()[tiles().indexOf(tile) + way * forwards];
      if (!other) return;
      event.preventDefault();
      moveTo(tile, other, tiles());
      changed();
    });
    tile.addEventListener("pointerdown", (down) => {
      dragged = false;
      tile.setPointerCapture(down.pointerId);
      const held = new AbortController();
      const grip = tile.getBoundingClientRect();
      list.style.minHeight = `${list.offsetHeight}px`; // a row fewer would scroll the page
      /** @param {PointerEvent} event */
      const follow = (event) => {
        dragged ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > SLACK;
        if (!dragged) return;
        tile.classList.add("held");
        tile.style.translate = "";
        const under = tiles().find(
          (other) => other !== tile && isPast(event, tile, other, tiles()),
        );
        if (under) moveTo(tile, under, tiles());
        const home = tile.getBoundingClientRect();
        const x = event.clientX - down.clientX + grip.x - home.x;
        tile.style.translate = `${x}px ${event.clientY - down.clientY + grip.y - home.y}px`;
      };
      const drop = () => {
        held.abort();
        tile.classList.remove("held");
        tile.style.translate = "";
        if (dragged) changed();
      };
      tile.addEventListener("pointermove", follow, held);
      tile.addEventListener("pointerup", drop, held);
      tile.addEventListener("pointercancel", drop, held);
    });
  }
}

/**
 * Whether the pointer is over another tile, and far enough that the two will not swap back.
 * @param {PointerEvent} event
 * @param {HTMLElement} tile
 * @param {HTMLElement} other
 * @param {HTMLElement[]} tiles
 */
function isPast({ clientX: x, clientY: y }, tile, other, tiles) {
  const [own, box] = [tile.getBoundingClientRect(), other.getBoundingClientRect()];
  if (x < box.left || x > box.right || y < box.top || y > box.bottom) return false;
  const neighbours =
    Math.abs(tiles.indexOf(tile) - tiles.indexOf(other)) === 1 && own.top === box.top;
  return !neighbours || (own.x < box.x ? x > box.right - own.width : x < box.left + own.width);
}

/**
 * The others are moved round the tile, since a tile that left the page would lose its focus.
 * @param {HTMLElement} tile
 * @param {HTMLElement} other
 * @param {HTMLElement[]} tiles
 */
function moveTo(tile, other, tiles) {
  const [from, to] = [tiles.indexOf(tile), tiles.indexOf(other)];
  const passed = (from < to ? tiles.slice(from + 1, to + 1) : tiles.slice(to, from)).map(item);
  item(tile)[from < to ? "before" : "after"](...passed);
}

/**
 * Lay the tiles out as a draft has them.
 * @param {HTMLElement} list
 * @param {HTMLElement[]} tiles
 * @param {string} draft
 */
function restore(list, tiles, draft) {
  const left = [...tiles];
  for (const word of draft.split(" ")) {
    const at = left.findIndex((tile) => tile.textContent === word);
    if (at >= 0) list.append(...left.splice(at, 1).map(item));
  }
  for (const tile of left) {
    tile.setAttribute("aria-pressed", "false");
    list.append(item(tile));
  }
}

/** @param {HTMLElement} tile */
function item(tile) {
  return tile.parentElement ?? tile;
}
