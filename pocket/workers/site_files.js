// Read the site's own files, which the service worker keeps.

export const SITE = new URL("..", import.meta.url).href;

/** @param {string} path */
async function blobOf(path) {
  const response = await fetch(SITE + path);
  if (!response.ok) throw new Error(`${path} is missing`);
  return response.blob();
}

/**
 * A file that is sent in pieces.
 * @param {string[]} paths
 */
export async function joined(paths) {
  return new Uint8Array(await new Blob(await Promise.all(paths.map(blobOf))).arrayBuffer());
}

/** @param {string} path */
export function fetched(path) {
  return joined([path]);
}
