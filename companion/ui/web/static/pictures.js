// Put a picture that is chosen, pasted or dropped into the entry, where the caret is.

import { reveal } from "./caret.js";
import { formOf, one, say } from "./dom.js";
import { caretField, rewrite, startOf, textOf } from "./manuscript.js";
import { clearOfSigns } from "./marks.js";
import { SHUT_OUT } from "./navigation.js";

const UNREACHED = "The companion cannot be reached, so the picture was not added. Try it again.";

/**
 * @param {HTMLElement} manuscript
 * @param {AbortSignal} signal
 */
export function takingPictures(manuscript, signal) {
  const form = formOf(manuscript);
  const chooser = one(form, "[type=file]", HTMLInputElement);
  const holder = one(form, ".picture-field", HTMLElement);
  let [queue, waiting] = [Promise.resolve(), 0];

  /**
   * @param {string} text
   * @param {string} className
   */
  const tell = (text, className) => {
    const line = Object.assign(document.createElement("p"), { className, textContent: text });
    holder.append(line);
    line.scrollIntoView({ block: "nearest" });
    say(text);
    return line;
  };
  /** @param {File} file */
  const addOne = async (file) => {
    const limit = Number(chooser.dataset.limit);
    const progress = tell("Adding the picture…", "note centred");
    const { address, error } =
      file.size > limit
        ? {
            address: "",
            error: `${file.name} is over ${limit / 1e6} MB. Choose a smaller picture.`,
          }
        : await upload(manuscript.dataset.pictures ?? "", file);
    progress.remove();
    waiting -= 1;
    if (signal.aborted) return;
    if (address) insert(manuscript, address);
    else tell(error ?? UNREACHED, "error");
  };
  /** @param {File[]} files */
  const add = (files) => {
    if (form.getAttribute("aria-busy") === "true") return;
    holder.querySelectorAll(".error").forEach((each) => void each.remove());
    waiting += files.length;
    for (const file of files) queue = queue.then(() => addOne(file));
  };

  one(form, "[data-choose-picture]", HTMLElement).addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    add([...(chooser.files ?? [])]);
    chooser.value = "";
  });
  manuscript.addEventListener("paste", (event) => {
    const files = [...(event.clipboardData?.files ?? [])];
    // A word processor copies a picture of its words along with them. A file manager copies names.
    const lines = (event.clipboardData?.getData("text/plain") ?? "").split("\n");
    const hasWords = lines.some((line) => line.trim() && !files.some((f) => names(line, f)));
    if (!files.length || hasWords) return;
    event.preventDefault();
    add(files);
  });

  // A file that missed the editor would be opened in place of the page, so all of it takes them.
  /** @param {DragEvent} event */
  const drag = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    manuscript.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") add([...event.dataTransfer.files]);
  };
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"]))
    document.addEventListener(type, drag, { signal });

  // A form that is sent while a picture is on its way waits for it.
  form.addEventListener(
    "submit",
    (event) => {
      if (!waiting) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      void queue.then(() => {
        if (!signal.aborted && !holder.querySelector(".error")) form.requestSubmit(event.submitter);
      });
    },
    true,
  );
}

/**
 * Whether a line of text is only the name or the address of a file.
 * @param {string} line
 * @param {File} file
 */
function names(line, file) {
  return line.trim().endsWith(file.name) || /^(file|https?):\S+$/.test(line.trim());
}

/**
 * @param {string} url
 * @param {File} file
 * @returns {Promise<{ address?: string, error?: string }>}
 */
async function upload(url, file) {
  const body = new FormData();
  body.append("file", file);
  try {
    const response = await fetch(url, { method: "POST", body });
    return response.status === 403 ? { error: SHUT_OUT } : await response.json();
  } catch {
    return { error: UNREACHED };
  }
}

/**
 * A picture is a paragraph of its own. It parts no word, name or marked line.
 * @param {HTMLElement} manuscript
 * @param {string} address
 */
function insert(manuscript, address) {
  const [field, text] = [caretField(manuscript), textOf(manuscript)];
  const at = startOf(manuscript, field) + clearOfSigns(field.value, field.selectionEnd);
  const above = text.slice(0, at).replace(/ *\n{0,2}$/, "");
  const below = text.slice(at).replace(/^ *\n{0,2}/, "");
  const upTo = [above, `![](${address})`].filter(Boolean).join("\n\n");
  rewrite(manuscript, [upTo, below].filter(Boolean).join("\n\n"), upTo.length + 2);
  const next = caretField(manuscript);
  next.previousElementSibling?.querySelector("img")?.addEventListener("load", () => reveal(next));
  reveal(next);
  say("The picture is added.");
}
