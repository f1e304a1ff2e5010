// Hand a file to the device's share sheet, where there is one.

import { all, warn } from "./dom.js";
import { download, fileOf } from "./router.js";

/**
 * To the share sheet if that takes this kind of file, and otherwise as a download.
 * @param {File} file
 * @returns {Promise<boolean>} False if the player cancelled.
 */
export async function send(file) {
  try {
    if (navigator.canShare?.({ files: [file] })) await navigator.share({ files: [file] });
    else download(file);
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") return false;
    download(file);
  }
  return true;
}

/**
 * Put a button below each download that is meant for other people: a book, a card or a world.
 * @param {HTMLElement} page
 */
export function offerToSend(page) {
  if (!navigator.canShare?.({ files: [new File(["a"], "a.txt", { type: "text/plain" })] })) return;
  for (const link of all(page, "a[data-sendable]", HTMLAnchorElement)) {
    const address = (link.getAttribute("href") ?? "").replace(/^#/, "");
    const line = Object.assign(document.createElement("p"), { className: "centred" });
    const button = Object.assign(document.createElement("button"), { className: "quiet" });
    button.textContent = "Send it to someone";
    button.addEventListener("click", async () => {
      const response = await fetch(address);
      if (response.headers.has("Content-Disposition")) await send(await fileOf(response));
      else warn("That file is no longer here. Make it again.");
    });
    line.append(button);
    link.parentElement?.after(line);
  }
}
