// Start Pyodide with the game loaded: from a snapshot, or else by importing it all.

import { HOME, unpack } from "./file_system.js";
import { free, keepSnapshot, openSnapshot } from "./snapshot.js";

const SITE = new URL("..", import.meta.url).href;
const CODE = "/pocket/python";
// A snapshot holds the addresses of the compiled libraries that it has imported. One that
// Emscripten links before Python starts is at the same addresses every time.
const PYDANTIC = `${CODE}/pydantic_core/_pydantic_core.so`;
const STANDARD_STREAMS = 3;

/** @param {string} path */
async function fetched(path) {
  return (await fetch(SITE + path)).arrayBuffer();
}

/**
 * @param {string} release
 * @returns {Promise<any>} Pyodide.
 */
export async function startPython(release) {
  // These come first, since all else can be read while the WebAssembly is compiled.
  const [{ loadPyodide }, { default: createModule }] = await Promise.all([
    import(`${SITE}python/pyodide.mjs`),
    import(`${SITE}python/pyodide.asm.mjs`),
  ]);
  const library = { loadPyodide, createModule };
  const snapshot = await openSnapshot(release).catch(() => null);
  const resumed = snapshot && (await boot(library, snapshot).catch(console.warn));
  if (snapshot) free(snapshot.memory);
  if (resumed) return resumed;
  const [pyodide, imports] = await Promise.all([
    boot(library, null),
    fetched("python/imports.archive"),
  ]);
  unpack(pyodide.FS, imports);
  pyodide.runPython(
    `import sys; sys.path.append("${CODE}"); import pocket_start; pocket_start.load()`,
  );
  // A file that was open would not be when the snapshot is used.
  if (pyodide.FS.streams.filter(Boolean).length > STANDARD_STREAMS) return pyodide;
  void keepSnapshot(release, pyodide.makeMemorySnapshot());
  return pyodide;
}

/**
 * @param {{ loadPyodide: Function, createModule: Function }} library
 * @param {import("./snapshot.js").Snapshot | null} snapshot
 */
async function boot({ loadPyodide, createModule }, snapshot) {
  const archive = fetched("python/game.archive");
  const fonts = ["EBGaramond-Regular.ttf", "EBGaramond-Italic.ttf"].map(async (name) => ({
    path: `${CODE}/companion/glyph/typefaces/${name}`,
    data: new Uint8Array(await fetched(`static/${name}`)),
  }));
  return loadPyodide({
    indexURL: `${SITE}python/`,
    env: {
      GRIMOIRE_HOME: HOME,
      GRIMOIRE_JOURNALS: `${HOME}/journals`,
      PYDANTIC_DISABLE_PLUGINS: "1", // to look for them leaves a file open
      PYTHONDONTWRITEBYTECODE: "1",
    },
    ...(snapshot ? { _loadSnapshot: snapshot.memory } : { _makeSnapshot: true }),
    /** @param {object} settings */
    async createPyodideModule(settings) {
      const module = await createModule({
        ...settings,
        dynamicLibraries: [PYDANTIC],
        locateFile: () => `${SITE}python/pydantic_core.wasm`,
      });
      unpack(module.FS, await archive);
      for (const { path, data } of await Promise.all(fonts)) {
        module.FS.writeFile(path, data, { canOwn: true });
      }
      if (snapshot && !(await snapshot.whole)) throw new Error("The snapshot is damaged");
      if (snapshot) module.growMemory(snapshot.memory.length); // Pyodide makes no room for it
      return module;
    },
  });
}
