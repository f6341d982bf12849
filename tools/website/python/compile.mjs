// Bytecode must come from the browser's own Python, so this runs that Python under Node.js.
// It imports what a lesson imports, and compiles those modules in ./packages and ./library.
// It lists in ./needed-first.txt the modules that Python needs before start.js has installed the rest.
// Those include what graphelim/copies imports, which runs without the rest.
import { loadPyodide } from "pyodide";

process.on("uncaughtException", (error) => {
  console.error(error.message); // Node.js would print all of Pyodide's source first
  process.exit(1);
});

const pyodide = await loadPyodide();
pyodide.mountNodeFS("/build", process.cwd());
pyodide.runPython(`
import compression.zstd, difflib, hashlib, importlib, io, pathlib, site, sys, textwrap, zipfile

pathlib.Path("/build/needed-first.txt").write_text(" ".join(sys.modules))
import pkgutil, py_compile

sys.dont_write_bytecode = True
sys.path.insert(0, "/build/packages")
import piplite, pyodide_kernel, graphelim, numpy.random, numpy.linalg, tqdm

sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
for module in pkgutil.walk_packages(graphelim.__path__, "graphelim."):
    importlib.import_module(module.name)

HOMES = {"/build/packages/": "/build/packages/", "/lib/python314.zip/": "/build/library/"}
for file in {getattr(module, "__dict__", {}).get("__file__") or "" for module in [*sys.modules.values()]}:
    for home, copy in HOMES.items():
        if file.startswith(home) and file.endswith(".py"):
            name = file.removeprefix(home)
            source, ours = pathlib.Path(copy, name), name.startswith("graphelim/")
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
            py_compile.compile(source, None if ours else f"{source}c", name, True, -1, unchecked)
            if not ours:  # lessons show our source, and nobody needs the rest twice
                source.unlink()
`);
