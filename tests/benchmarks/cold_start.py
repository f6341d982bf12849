"""A cold start of the live course, beside an empty notebook in a stock JupyterLite.

uv run --group site --group checks python tests/benchmarks/cold_start.py SITE
"""

import hashlib
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat

ROOT = Path(__file__).parents[2]
sys.path += [str(ROOT / "tests"), str(ROOT / "tools")]
from lab import PANEL  # noqa: E402
from served import run_all, visitor  # noqa: E402
from website import live, node_packages, runtime  # noqa: E402


def stock(scratch):
    """JupyterLite as it comes, with only what its kernel needs, served from the same host."""
    modules = node_packages(scratch)
    pyodide = Path(shutil.copytree(modules / "pyodide", scratch / "static/pyodide"))
    pip = [sys.executable, "-m", "pip", "download", "-q", "--only-binary=:all:", *runtime.PLATFORM]
    subprocess.run([*pip, "-d", pyodide, "ipython==9.12.0", "micropip", "comm"], check=True)
    entries = {}
    for wheel in pyodide.glob("*.whl"):
        name, version = wheel.name.split("-")[:2]
        entries[name.replace("_", "-")] = {
            "name": name,
            "version": version,
            "file_name": wheel.name,
            "sha256": hashlib.sha256(wheel.read_bytes()).hexdigest(),
            "install_dir": "site",
            "package_type": "package",
            "imports": [],
            "depends": [],
        }
    entries["jedi"]["depends"] = ["parso"]
    entries["ipython"]["depends"] = sorted(entries.keys() - {"ipython"})
    lock = pyodide / "pyodide-lock.json"
    lock.write_text(json.dumps(json.loads(lock.read_bytes()) | {"packages": entries}))
    (scratch / "files").mkdir()
    empty = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])
    empty.metadata.kernelspec = {"name": "python", "display_name": "Python", "language": "python"}
    nbformat.write(empty, scratch / "files/empty.ipynb")
    settings = {"jupyter-config-data": {"exposeAppInBrowser": True}}
    (scratch / "jupyter-lite.json").write_text(json.dumps(settings))
    options = {"ignore_sys_prefix": True, "federated_extensions": [str(live.KERNEL)]}
    (scratch / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": options}))
    build = [sys.executable, "-m", "jupyterlite_core", "build", "--output-dir=site/live"]
    subprocess.run(build, cwd=scratch, check=True, capture_output=True)
    return scratch / "site"


def cold_start(site, notebook):
    """Seconds until it can be read, until Python is ready, and until all has run; and MB sent."""
    with visitor(site) as student:
        page, start, times = student.page, time.perf_counter(), []
        page.goto(f"{student.address}live/lab/index.html?path={notebook}")
        page.locator(".jp-Notebook .jp-Cell").first.wait_for()
        times.append(time.perf_counter() - start)
        page.wait_for_function(f"{PANEL}?.sessionContext?.session?.kernel?.status == 'idle'")
        page.evaluate(f"{PANEL}.sessionContext.session.kernel.requestExecute({{code: '1'}}).done")
        times.append(time.perf_counter() - start)
        assert run_all(page) == []
        return [*times, time.perf_counter() - start, sum(size for _, size in student.sent) / 1e6]


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        pages = {
            "lesson 3": (Path(sys.argv[1]).resolve(), "03-elimination.ipynb"),
            "an empty notebook, stock JupyterLite": (stock(Path(scratch)), "empty.ipynb"),
        }
        runs = [[cold_start(*page) for page in pages.values()] for _ in range(3)]
    print(
        "| page | readable, s | Python ready, s | every cell run, s | sent, MB |\n"
        + "|---" * 5
        + "|"
    )
    for title, found in zip(pages, zip(*runs)):
        print(f"| {title} |", *(f"{median(column):.1f} |" for column in zip(*found)))
