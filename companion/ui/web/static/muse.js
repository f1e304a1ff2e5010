// Show slow work as it goes: the muse's reply beside the editor, and a job on its own page.

import { pause, say, warn } from "./dom.js";
import { pageOf, post, show } from "./navigation.js";

const UNREACHED = "The muse cannot be reached. Try again when the companion is back.";

/**
 * The server answers each request when the muse has more to say. The player can type meanwhile.
 * @param {HTMLElement} form
 * @param {AbortSignal} signal
 */
export function musePanel(form, signal) {
  if (!(form instanceof HTMLFormElement)) return;
  const slot = form.querySelector("[data-muse-slot]");
  let calls = 0;

  /** @param {Promise<Response>} asked */
  const follow = async (asked) => {
    const call = ++calls;
    try {
      for (let first = true; ; first = false) {
        const response = await asked;
        const page = await pageOf(response);
        if (signal.aborted || call !== calls) return;
        const [old, panel] = [form.querySelector(".muse"), page.getElementById("muse-panel")];
        if (!panel)
          return response.ok
            ? old?.remove()
            : warn(page.querySelector(".lead")?.textContent ?? UNREACHED);
        const focused = old?.contains(document.activeElement);
        if (old) old.replaceWith(panel);
        else slot?.append(panel);
        if (focused) panel.focus({ preventScroll: true });
        if (first || focused) panel.scrollIntoView({ block: "nearest" });
        if (!panel.dataset.more) return say(panel.textContent);
        await pause(100);
        asked = fetch(panel.dataset.more, { signal });
      }
    } catch {
      if (!signal.aborted) warn(UNREACHED);
    }
  };

  form.addEventListener("submit", (event) => {
    if (!event.submitter || !("muse" in event.submitter.dataset)) return;
    event.preventDefault();
    form.querySelector("[name=once]")?.setAttribute("value", Math.random().toString(36));
    void follow(post(form, event.submitter));
  });
  form.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.closest("[data-close]"))) return;
    calls += 1;
    const stop = form.querySelector(".muse [value=stop]");
    if (stop instanceof HTMLElement) post(form, stop).catch(() => {});
    form.querySelector(".muse")?.remove();
    form.querySelector("textarea")?.focus();
  });
  const more = form.querySelector(".muse")?.getAttribute("data-more");
  if (more) void follow(fetch(more, { signal }));
}

/**
 * @param {HTMLElement} job
 * @param {AbortSignal} signal
 */
export async function watchingJob(job, signal) {
  while (!signal.aborted) {
    await pause(150);
    try {
      const response = await fetch(job.dataset.job ?? "", { signal });
      const page = await pageOf(response);
      const next = page.querySelector("[data-job]");
      if (!next)
        return show(page, response.redirected ? response.url : location.href, { replace: true });
      job.dataset.job = next.getAttribute("data-job") ?? "";
      job.replaceChildren(...next.childNodes);
    } catch {
      await pause(1500);
    }
  }
}
