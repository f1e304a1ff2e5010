// Keep a boast high enough to be made, and light a school's arrows on the wheel.

import { all, formOf, one } from "./dom.js";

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
  mend(false);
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
