// The muse's small model, under ONNX Runtime. It does as `onnx_embedder.py` does on a computer.

import { fetched, joined, SITE } from "./site_files.js";

const FOLDER = "wanted/muse/";

/** @type {{ runtime: any, session: any, tokenizer: any } | undefined} */
let loaded;

/** @param {string[]} paths All the muse's files, among which are the model's pieces. */
async function load(paths) {
  const [runtime, { Tokenizer }, vocabulary, model] = await Promise.all([
    import(`${SITE}${FOLDER}runtime.mjs`),
    import(`${SITE}${FOLDER}tokenizers.mjs`),
    fetched(`${FOLDER}tokenizer.json`),
    joined(paths.filter((path) => path.startsWith(`${FOLDER}model.`))),
  ]);
  Object.assign(runtime.env.wasm, {
    numThreads: 1, // more would need special headers
    wasmPaths: { wasm: `${SITE}${FOLDER}runtime.wasm` },
  });
  const session = await runtime.InferenceSession.create(model, { logSeverityLevel: 4 });
  /** @type {any} */ (model.buffer).transfer?.(0); // frees it now, where a browser can
  const tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(vocabulary)), {});
  return { runtime, session, tokenizer };
}

/**
 * The vectors of the texts, end to end.
 * @param {{ texts: string[], tokens: number, paths: string[] }} options
 */
export async function embed({ texts, tokens, paths }) {
  loaded ??= await load(paths);
  const { runtime, session, tokenizer } = loaded;
  const vectors = [];
  for (const text of texts) {
    /** @type {number[]} */
    const ids = tokenizer.encode(text).ids;
    if (ids.length > tokens) ids.splice(tokens - 1, ids.length - tokens); // the last marks the end
    /** @param {(id: number) => number} each */
    const row = (each) =>
      new runtime.Tensor("int64", BigInt64Array.from(ids.map(each), BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: row((id) => id),
      attention_mask: row(() => 1),
      token_type_ids: row(() => 0),
    });
    const [values, width] = [states.data, states.dims[2]];
    const sums = Array(width).fill(0);
    for (let at = 0; at < values.length; at += 1) sums[at % width] += values[at];
    const length = Math.hypot(...sums);
    vectors.push(...sums.map((sum) => sum / length));
  }
  return new Uint8Array(Float32Array.from(vectors).buffer);
}

/** @type {{ key: number, vectors: Float32Array } | undefined} */
let held;

/**
 * Gives nothing if `vectors` is left out, and those of this key are not the ones that are held.
 * @param {number} key
 * @param {Uint8Array} vector
 * @param {Uint8Array} [vectors] End to end.
 */
export async function cosines(key, vector, vectors) {
  if (vectors) held = { key, vectors: new Float32Array(vectors.buffer) };
  if (held?.key !== key) return new Uint8Array();
  const [all, one] = [held.vectors, new Float32Array(vector.buffer)];
  const found = new Float32Array(all.length / one.length).map((_, row) => {
    let sum = 0;
    for (let at = 0; at < one.length; at += 1)
      sum += (all[row * one.length + at] ?? 0) * (one[at] ?? 0);
    return sum;
  });
  return new Uint8Array(found.buffer);
}
