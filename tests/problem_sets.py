"""Reading the masters and handouts of the problem sets."""

import nbformat

from helpers import ROOT

COURSE = ROOT / "notebooks/assignments"
SETS = sorted(path.name for path in (COURSE / "source").glob("ps*"))


def notebook(name, stage="source", course=COURSE):
    return nbformat.read(course / stage / name / f"{name}.ipynb", as_version=4)


def by_id(notebook):
    return {cell.metadata.nbgrader.grade_id: cell for cell in notebook.cells}
