// Run `compile.py` under Pyodide, since bytecode must be made by the Python that will run it.

import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({
  env: { GRIMOIRE_HOME: "/pocket/grimoire", PYTHONNODEBUGRANGES: "1" }, // lines, but no columns
});
pyodide.mountNodeFS("/pocket", process.argv[2]);
try {
  pyodide.runPython(readFileSync(new URL("compile.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(String(error)); // Node would print a megabyte of Pyodide with it
  process.exit(1);
}
