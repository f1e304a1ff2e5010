// Keep a boast high enough to be made, count a round's dice, and light a school on the wheel.

import { all, formOf, one } from "./dom.js";

/**
 * The count and the victim of the first boast in some words: the last number before a victim.
 * @param {string} text
 * @param {Record<string, number>} counts the rules' own words for numbers
 * @param {string[]} victims
 */
function boastIn(text, counts, victims) {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  for (const [at, word] of words.entries()) {
    const name = victims.find((each) => word === each || word === `${each}s`);
    const before = words.slice(Math.max(0, at - 3), at);
    const many = before.map((each) => Number(counts[each] ?? each)).filter((each) => each >= 0);
    if (name && many.length) return [String(many.at(-1)), name];
  }
  return [];
}

/** @param {HTMLElement} picker */
export function boasting(picker) {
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

  // The dial follows words that name a boast, until the player turns it.
  const words = one(formOf(picker), "#own-words", HTMLTextAreaElement);
  const offered = one(formOf(picker), "[name=offered]", HTMLInputElement);
  const turned = () => (offered.value = "");
  picker.addEventListener("change", turned);
  for (const step of all(picker, "[data-step]", HTMLElement))
    step.addEventListener("click", turned);
  const follow = () => {
    const names = victims.map((each) => each.value);
    const [wanted = "", name] = boastIn(
      words.value,
      JSON.parse(picker.dataset.counts ?? ""),
      names,
    );
    const radio = victims.find((each) => each.value === name);
    if (!offered.value || !radio || ![...count.options].some((o) => o.value === wanted)) return;
    count.value = wanted;
    radio.checked = true;
    mend(true);
    offered.value = `${count.value}, ${victim().value}`;
  };
  words.addEventListener("input", follow);
  mend(false);
  follow();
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
