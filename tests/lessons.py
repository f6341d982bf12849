"""Running a notebook's cells in this process, to get at its widgets and checks."""

import ast
import re
from functools import cache
from types import SimpleNamespace

import ipywidgets
import nbformat

from helpers import ROOT

NOTEBOOKS = sorted(path.stem for path in (ROOT / "notebooks").glob("*.ipynb"))
LESSONS = [name for name in NOTEBOOKS if name[0].isdigit()]


def cells(name):
    return nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4).cells


def run(source, namespace):
    """Run a cell, and return its last expression."""
    tree = ast.parse(source)
    last = tree.body.pop() if isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, "<cell>", "exec"), namespace)
    return last and eval(compile(ast.Expression(last.value), "<cell>", "eval"), namespace)


@cache
def executed(name):
    namespace, widgets, exercises, everything = {"__name__": "__main__"}, [], {}, cells(name)
    for i, cell in enumerate(everything):
        if cell.cell_type != "code":
            continue
        value = run(cell.source, namespace)
        if isinstance(value, ipywidgets.Widget):
            widgets.append(value)
        if "check" in cell.metadata.get("tags", []):
            solution = re.search(r"```python\n(.*?)```", everything[i + 1].source, re.DOTALL)[1]
            key = re.match(r"check\.(\w+)", cell.source)[1]
            exercises[key] = SimpleNamespace(check=cell.source, blank=value, solution=solution)
    return SimpleNamespace(namespace=namespace, widgets=widgets, exercises=exercises)
