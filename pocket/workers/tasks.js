// The tasks that `companion/host/browser` asks for: Typst, pictures, age, the muse's small model,
// and parts of the site.

import { cosines, embed } from "./embedding.js";
import { fetched, joined, SITE } from "./site_files.js";

const MOST_PIXELS = 16_000_000; // Safari makes no larger canvas
const WORK_FACTOR = 17; // as on a computer

/** What the task was given is at fault. */
class Failed extends Error {}

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/** The service worker keeps a file once it has been asked for. */
async function keep(/** @type {string} */ path) {
  await fetched(path).catch(() => {
    throw new Failed();
  });
  return new Uint8Array();
}

/** @type {any} */
let typst;

/**
 * @param {{ names: string[], main: string, inputs: Record<string, string>, fonts: string[][] }} document
 *   Each of `fonts` is the pieces of one of the site's.
 * @param {Bytes[]} files
 */
async function typeset({ names, main, inputs, fonts }, ...files) {
  if (!typst) {
    const library = await import(`${SITE}typst/compiler.mjs`);
    await library.default({ module_or_path: await fetched("typst/compiler.wasm") });
    typst = library;
  }
  const builder = new typst.TypstCompilerBuilder();
  builder.set_dummy_access_model();
  for (const pieces of fonts) await builder.add_raw_font(await joined(pieces));
  await builder.add_raw_font(await fetched("typst/DejaVuSansMono.ttf"));
  for (const [at, name] of names.entries()) {
    if (name.endsWith(".ttf")) await builder.add_raw_font(files[at]);
  }
  const compiler = await builder.build();
  try {
    for (const [at, name] of names.entries()) compiler.map_shadow(`/${name}`, files[at]);
    const { result, diagnostics } = compiler.compile(`/${main}`, Object.entries(inputs), "pdf", 3);
    if (!result)
      throw diagnostics.find((/** @type {any} */ each) => each.severity === "error").message;
    compiler.free();
    return result;
  } catch (error) {
    throw new Failed(String(error));
  }
}

/**
 * A picture on a canvas, upright, and whether any of it is transparent.
 * @param {Bytes} picture
 * @param {string} kind
 */
async function drawn(picture, kind) {
  const image = await createImageBitmap(new Blob([picture])).catch(() => {
    throw new Failed();
  });
  const scale = Math.min(1, Math.sqrt(MOST_PIXELS / (image.width * image.height)));
  const [width = 1, height = 1] = [image.width, image.height].map((side) =>
    Math.max(1, Math.floor(side * scale)),
  );
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) throw new Failed();
  context.drawImage(image, 0, 0, width, height);
  image.close();
  const pixels = kind === "jpg" ? [] : context.getImageData(0, 0, width, height).data;
  let transparent = false;
  for (let at = 3; at < pixels.length && !transparent; at += 4) transparent = pixels[at] !== 255;
  return { context, transparent };
}

/**
 * @param {OffscreenCanvas} canvas
 * @param {string} type
 */
async function encoded(canvas, type) {
  return new Uint8Array(await (await canvas.convertToBlob({ type, quality: 0.92 })).arrayBuffer());
}

/**
 * @param {{ kind: string }} options
 * @param {Bytes} picture
 */
async function redraw({ kind }, picture) {
  const { context, transparent } = await drawn(picture, kind);
  const isPhotograph = kind === "jpg" || (kind === "webp" && !transparent);
  return encoded(context.canvas, isPhotograph ? "image/jpeg" : "image/png");
}

/**
 * Gives nothing if the picture has no transparency.
 * @param {{ kind: string }} options
 * @param {Bytes} picture
 */
async function onWhite({ kind }, picture) {
  const { context, transparent } = await drawn(picture, kind);
  if (!transparent && kind !== "gif") return new Uint8Array();
  Object.assign(context, { globalCompositeOperation: "destination-over", fillStyle: "white" });
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  return encoded(context.canvas, "image/png");
}

/**
 * @param {string} passphrase
 * @param {Bytes} file
 */
async function encrypt(passphrase, file) {
  const encrypter = new (await import(`${SITE}age.js`)).Encrypter();
  encrypter.setPassphrase(passphrase);
  encrypter.setScryptWorkFactor(WORK_FACTOR);
  return encrypter.encrypt(file);
}

/**
 * Fails with "passphrase" or "damaged".
 * @param {string} passphrase
 * @param {Bytes} file
 */
async function decrypt(passphrase, file) {
  const decrypter = new (await import(`${SITE}age.js`)).Decrypter();
  decrypter.addPassphrase(passphrase);
  return decrypter.decrypt(file).catch((/** @type {Error} */ error) => {
    throw new Failed(error.message.includes("no identity matched") ? "passphrase" : "damaged");
  });
}

/** @type {Record<string, (options: any, ...data: any[]) => Promise<Bytes>>} */
const TASKS = { fetched, keep, embed, cosines, typeset, redraw, onWhite, encrypt, decrypt };

addEventListener("message", async ({ data: { name, options, data } }) => {
  try {
    postMessage({ outcome: "done", data: await TASKS[name]?.(options, ...data) });
  } catch (error) {
    if (error instanceof Failed) return postMessage({ outcome: "failed", data: error.message });
    console.error(error);
    postMessage({ outcome: "unavailable" });
  }
});
