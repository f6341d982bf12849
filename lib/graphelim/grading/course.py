"""The nbgrader course in the working directory: its settings, its sets and its gradebook."""

import glob
import hashlib
import json
import logging
import os
import sysconfig
from collections.abc import Iterable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import nbgrader.apps.api
import nbgrader.converters.base
from nbformat import v4
from nbgrader.api import Gradebook, MissingEntry, SourceCell
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import text
from traitlets.config.loader import PyFileConfigLoader
from traitlets.utils.importstring import import_item

from ..copies.notebooks import role
from ..inputs.saving import write_whole

SUBMITTED = Path("submitted")
TIMESTAMP = "timestamp.txt"  # decides lateness, so it is not taken from a student
LOG = logging.getLogger("graphelim.grading")  # nbgrader's steps write here, and are not shown
LOG.addHandler(logging.NullHandler())
LOG.propagate = False


def _steps(names: str) -> list[str]:
    """A name with a dot is one of our steps, and any other is nbgrader's."""
    ours, theirs = "graphelim.grading.", "nbgrader.preprocessors."
    return [(ours if "." in name else theirs) + name for name in names.split()]


RELEASING = _steps(
    "IncludeHeaderFooter InstantiateTests LockCells ClearSolutions ClearOutput CheckCellMetadata "
    "handouts.MarkGiven ComputeChecksums handouts.SaveQuestions ClearHiddenTests ClearMarkScheme "
    "handouts.Finish ComputeChecksums CheckCellMetadata"
)
PREPARING = _steps("submissions.CheckHandout OverwriteKernelspec")
EXECUTING = _steps("execution.Execute")
SCORING = _steps("LimitOutput submissions.SaveScores AssignLatePenalties")


def configure(c: Any) -> None:
    """Have nbgrader's own commands, and its Formgrader, take the steps that ours take."""
    c.GenerateAssignment.preprocessors = RELEASING
    c.GenerateAssignment.post_convert_hook = "graphelim.grading.handouts.publish"
    c.Autograde.sanitize_preprocessors = PREPARING
    c.Autograde.autograde_preprocessors = EXECUTING + SCORING
    c.GenerateFeedback.force = True
    c.GenerateFeedback.preprocessors = [
        *_steps("GetGrades submissions.Disclose"),
        "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
    ]
    c.HTMLExporter.filters = {"markdown2html": "graphelim.grading.pages.formgrader_markdown"}
    c.ExportApp.plugin_class = "graphelim.grading.reports.GradesFile"
    scripts = sysconfig.get_path("scripts")  # nbgrader runs alembic from the path
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    c.CourseDirectory.ignore = [*CourseDirectory().ignore, "seed.txt"]
    # nbgrader's own commands read the course's path as a pattern, and so find nothing in
    # "PGM [2027]". It has no setting for that, so in such a folder alone its `glob` is replaced.
    if (pattern := glob.escape(root := str(Path.cwd()))) != root:
        literal = SimpleNamespace(glob=lambda path: glob.glob(path.replace(root, pattern, 1)))
        nbgrader.apps.api.glob = nbgrader.converters.base.glob = literal


def settings() -> Any:
    config = PyFileConfigLoader("nbgrader_config.py", path=".").load_config()
    config.CourseDirectory.root = str(Path.cwd())
    return config


def gradebook() -> Any:
    course = CourseDirectory(config=settings())
    return Gradebook(course.db_url, course.course_id)


def apply(steps: Iterable[str], notebook: Any, name: str, folder: Path, student: str = ".") -> Any:
    """Run preprocessors on a notebook of the set `name`, as nbgrader's converters do."""
    config = settings()
    place = {"assignment": name, "notebook": name, "student": student}
    place["db_url"] = CourseDirectory(config=config).db_url
    resources = {"nbgrader": place, "metadata": {"path": str(folder)}}
    for step in steps:
        notebook, resources = import_item(step)(config=config, log=LOG)(notebook, resources)
    return notebook


def notebook_path(name: str, *stage: str) -> Path:
    """Where nbgrader keeps a set's notebook, in a stage such as "source" or "autograded/S"."""
    return Path(*stage, name, f"{name}.ipynb")


def master_of(name: str) -> dict[str, Any]:
    """The master, or an empty notebook while it is damaged, which `release` then explains."""
    try:
        return dict(json.loads(notebook_path(name, "source").read_bytes()))
    except (OSError, ValueError):
        return {"cells": []}


def data_files(folder: Path) -> list[Path]:
    """The files beside a notebook that it might read."""
    files = (path for path in sorted(folder.glob("[!.]*")) if path.is_file())
    return [path for path in files if path.suffix != ".ipynb" and path.name != "seed.txt"]


def documents(folder: Path) -> list[Path]:
    """What was handed in with the notebook in this folder, and might hold a written answer."""
    within = Path(os.path.relpath(folder)).parts
    top = Path(*within[:3])  # submitted/STUDENT/SET, unless the notebook lies higher
    below = [path for path in top.rglob("*") if path.is_dir()] if within[2:] else []
    files = (path for place in [top, *sorted(below)] for path in data_files(place))
    return [
        path
        for path in files
        if path.suffix not in (".py", ".pyc", ".ini", ".db") and path.name != TIMESTAMP
        if ".ipynb" not in path.suffixes
    ]


def issued_cells(book: Any, name: str) -> list[Any]:
    """A set's cells as the gradebook has them: with hidden tests, and without solutions."""
    try:
        recorded = book.find_notebook(name, name)
    except MissingEntry:
        return []
    points = {cell.name: cell.max_score for cell in recorded.grade_cells + recorded.task_cells}
    answers = {cell.name for cell in recorded.solution_cells}
    tasks = {cell.name for cell in recorded.task_cells}
    rows = book.db.query(SourceCell).filter_by(notebook_id=recorded.id).order_by(text("rowid"))
    cells = {}
    for row in rows:
        tag = {
            "grade_id": row.name,
            "grade": row.name in points.keys() - tasks,
            "solution": row.name in answers,
            "task": row.name in tasks,
            "locked": row.locked,
            "checksum": row.checksum,
            "cell_type": row.cell_type,
            "schema_version": 3,
        } | ({"points": points[row.name]} if row.name in points else {})
        new: Any = v4.new_code_cell if row.cell_type == "code" else v4.new_markdown_cell
        metadata = {"nbgrader": tag, "deletable": False, "editable": not row.locked}
        cells[row.name] = new(row.source, id=row.name.replace("_", "-")[:64], metadata=metadata)
    # The gradebook lists a cell that was added later at the end. The master has its true place.
    order = [role(cell).get("grade_id") for cell in master_of(name)["cells"]]
    return [cells[key] for key in (order if cells.keys() <= set(order) else cells) if key in cells]


def digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def save(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.is_file() or path.read_bytes() != data:
        write_whole(path, data)
