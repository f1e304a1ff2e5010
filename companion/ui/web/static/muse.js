// Show slow work as it goes: the muse's reply beside the editor, and a job on its own page.

import { unreachable } from "./connection.js";
import { pause, say, warn } from "./dom.js";
import { pageOf, post, show } from "./navigation.js";

const UNREACHED = "The muse cannot be reached. Try again when the companion is back.";

/**
 * The server answers each request when the muse has more to say. The player can type meanwhile.
 * The panel takes the focus unless they do, and Escape closes it.
 * @param {HTMLElement} form
 * @param {AbortSignal} signal
 */
export function musePanel(form, signal) {
  if (!(form instanceof HTMLFormElement)) return;
  const slot = form.querySelector("[data-muse-slot]");
  let calls = 0;

  /** @type {HTMLElement | null} */
  let opener = null;

  const close = () => {
    calls += 1;
    const stop = form.querySelector(".muse[data-more] [value=stop]");
    if (stop instanceof HTMLElement) post(form, stop).catch(() => {});
    form.querySelector(".muse")?.remove();
    (form.querySelector("textarea") ?? opener)?.focus();
  };

  /**
   * @param {Promise<Response>} asked
   * @param {Element | null} caller what had the focus when the muse was called
   */
  const follow = async (asked, caller = null) => {
    const call = ++calls;
    try {
      for (let first = true; ; first = false) {
        const response = await asked;
        const page = await pageOf(response);
        if (signal.aborted || call !== calls) return;
        const [old, panel] = [form.querySelector(".muse"), page.getElementById("muse-panel")];
        if (!panel) {
          if (!response.ok) return warn(page.querySelector(".lead")?.textContent ?? UNREACHED);
          old?.remove();
          return (form.querySelector("textarea") ?? opener)?.focus();
        }
        const now = document.activeElement;
        const waited = first && now === caller && !(now instanceof HTMLTextAreaElement);
        const focused = waited || old?.contains(now);
        if (old) old.replaceWith(panel);
        else slot?.append(panel);
        if (focused) panel.focus({ preventScroll: true });
        if (first || focused) panel.scrollIntoView({ block: "nearest" });
        if (!panel.dataset.more) return say(panel.textContent);
        await pause(100);
        asked = fetch(panel.dataset.more, { signal });
      }
    } catch {
      if (!signal.aborted) unreachable(UNREACHED);
    }
  };

  form.addEventListener("submit", (event) => {
    if (!event.submitter || !("muse" in event.submitter.dataset)) return;
    event.preventDefault();
    form.querySelector("[name=once]")?.setAttribute("value", Math.random().toString(36));
    if (!event.submitter.closest(".muse")) opener = event.submitter;
    void follow(post(form, event.submitter), document.activeElement);
  });
  form.addEventListener("click", (event) => {
    if (event.target instanceof Element && event.target.closest(".muse [data-close]")) close();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing || !form.querySelector(".muse")) return;
    event.stopPropagation();
    close();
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
