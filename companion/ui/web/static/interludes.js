// Keep a boast high enough to be made, count a round's dice, and light a school on the wheel.

import { all, formOf, one, pause, say } from "./dom.js";

const READ_AFTER = 150; // milliseconds without a key, after which a boast's words are read

/** @typedef {{ count: number, face: number }} Boast */

/** @type {(Boast & { turn?: string }) | null} Where the player turned the dial: it outlasts the odds. */
let chosen = null;

/**
 * @param {HTMLElement} picker
 * @param {AbortSignal} signal
 */
export function boasting(picker, signal) {
  const count = one(picker, "select", HTMLSelectElement);
  const victims = all(picker, "[type=radio]", HTMLInputElement);
  const button = one(formOf(picker), "[data-done]", HTMLElement);
  const verb = button.textContent;
  const victim = () => one(picker, "[type=radio]:checked", HTMLInputElement);
  const tooLow = () =>
    count.value === picker.dataset.count &&
    Number(victim().dataset.face) <= Number(picker.dataset.face);

  /** @param {boolean} countChosen */
  const mend = (countChosen) => {
    if (tooLow() && !countChosen && count.selectedIndex + 1 < count.length)
      count.selectedIndex += 1;
    const least = victims[Number(picker.dataset.face)];
    if (tooLow() && least) least.checked = true;
    button.textContent = `${verb}: ${count.value} ${victim().value}${count.value === "1" ? "" : "s"}`;
  };
  picker.addEventListener("change", (event) => mend(event.target === count));
  for (const step of all(picker, "[data-step]", HTMLElement)) {
    step.addEventListener("click", () => {
      count.selectedIndex = Math.max(
        0,
        Math.min(count.selectedIndex + Number(step.dataset.step), count.length - 1),
      );
      mend(true);
    });
  }

  /** @param {Boast} boast */
  const turnTo = (boast) => {
    const radio = victims[boast.face - 1];
    if (radio) radio.checked = true;
    count.value = String(boast.count);
    mend(true);
  };
  const turn = picker.dataset.turn;
  for (const type of ["click", "change"]) {
    picker.addEventListener(type, () => {
      chosen = { turn, count: Number(count.value), face: Number(victim().dataset.face) };
    });
  }
  mend(false);
  if (chosen && chosen.turn === turn) return turnTo(chosen);
  followWords(picker, signal, (boast) => {
    const before = button.textContent;
    turnTo(boast);
    if (button.textContent === before) return;
    say(button.textContent);
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches)
      button.animate({ scale: [1, 1.06, 1] }, 300);
  });
}

/**
 * The dial follows words that name a raise, until the player turns it. The rules read the words.
 * Once a finger is down anywhere, a reply that comes late changes nothing.
 * @param {HTMLElement} picker
 * @param {AbortSignal} signal
 * @param {(boast: Boast) => void} turnTo
 */
function followWords(picker, signal, turnTo) {
  const words = one(formOf(picker), "#own-words", HTMLTextAreaElement);
  let reading = new AbortController();
  const stopReading = () => reading.abort();
  const read = async () => {
    stopReading();
    reading = new AbortController();
    const wanted = reading.signal;
    await pause(READ_AFTER);
    const body = new URLSearchParams({ words: words.value });
    const boast = await fetch(picker.dataset.boast ?? "", { method: "POST", body, signal: wanted })
      .then((response) => response.json())
      .catch(() => ({}));
    if (boast.count && !wanted.aborted) turnTo(boast);
  };
  words.addEventListener("input", read);
  words.addEventListener("blur", stopReading);
  document.addEventListener("pointerdown", stopReading, { signal });
  signal.addEventListener("abort", stopReading);
  for (const type of ["click", "change"])
    picker.addEventListener(type, () => words.removeEventListener("input", read));
  if (words.value) void read();
}

/**
 * Light each die as it is earned, and keep a duelling spell with its school.
 * @param {HTMLElement} round
 */
export function casting(round) {
  const button = one(formOf(round), "[data-done]", HTMLElement);
  const radios = all(round, "[type=radio]", HTMLInputElement);
  /** @param {string} name */
  const chosen = (name) => radios.find((radio) => radio.name === name && radio.checked);
  /** @param {string} id */
  const written = (id) => one(round, id, HTMLTextAreaElement).value.trim() !== "";

  const count = () => {
    const known = chosen("spell");
    const [named, described] = [written("#spell-name"), written("#spell-describe")];
    const spell = known?.value ? "fresh" in known.dataset : named && described;
    const roleplay = written("#roleplay");
    one(round, ".invention", HTMLElement).hidden = Boolean(known?.value) && !named && !described;
    one(round, "[data-earns=spell]", HTMLElement).classList.toggle("earned", spell);
    one(round, "[data-earns=roleplay]", HTMLElement).classList.toggle("earned", roleplay);
    const about = chosen("school")?.dataset.about ?? "";
    round.querySelector("[data-about-school]")?.replaceChildren(about);
    const dice = Number((chosen("school") ?? button).dataset.dice) + +spell + +roleplay;
    button.textContent = `Throw ${dice} ${dice === 1 ? "die" : "dice"}`;
  };
  round.addEventListener("change", (event) => {
    const school = chosen("spell")?.dataset.school;
    const [name, value] = event.target === chosen("spell") ? ["school", school] : ["spell", ""];
    const other = radios.find((radio) => radio.name === name && radio.value === value);
    if (other && school && school !== (chosen("school")?.value ?? school)) other.checked = true;
    count();
  });
  round.addEventListener("input", count);
  count();
}

/** @param {HTMLElement} picker */
export function choosingSchool(picker) {
  const [schools, buttons] = [
    all(picker, ".school", SVGElement),
    all(picker, "button", HTMLButtonElement),
  ];
  /** @param {string | undefined} id */
  const light = (id) => {
    for (const school of schools) school.classList.toggle("lit", school.dataset.school === id);
    for (const button of buttons) button.classList.toggle("lit", button.value === id);
  };
  for (const button of buttons) {
    for (const type of ["pointerenter", "focus"])
      button.addEventListener(type, () => light(button.value));
  }
  for (const school of schools)
    school.addEventListener("pointerenter", () => light(school.dataset.school));
}
