"""Reading and upgrading the handouts, submissions and gradebooks of earlier versions."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from nbgrader.utils import compute_checksum

from ..copies.notebooks import Notebook, stamp_of
from ..errors import GraphElimError
from ..exercises.problems import ANNOUNCEMENT, read_seed
from .course import gradebook, issued_cells, notebook_path, save
from .records import Record, answers_of
from .sets import named

# Cells of released sets that the masters no longer have. A gradebook that has one may have handed
# it out, so its set keeps the questions that it was issued with. 0.1.0 began each set with "setup".
RETIRED = {"setup", "lightest", "path_lemma", "one_hill", "posterior_chain", "bethe"}
RETIRED |= {"bound", "left_out", "change_round"}

WORK = ["submitted", "autograded", "feedback", "grades.csv", "gradebook.db"]
LEFTOVERS = ["source", "release", "nbgrader_config.py"]
SPARE = Path("before-upgrade")


def seeds_of(notebook: Notebook, folder: Path) -> list[str]:
    """The seed that a notebook carries. Before 0.3.0: the one it printed, and that of seed.txt."""
    stamp, found = stamp_of(notebook), []
    if stamp.revision is None:
        for output in (output for cell in notebook["cells"] for output in cell.get("outputs", [])):
            for line in "".join(output.get("text", "")).split("\n"):
                if line.startswith(ANNOUNCEMENT):
                    with suppress(ValueError):
                        found.append(str(json.loads(line.removeprefix(ANNOUNCEMENT))))
        with suppress(GraphElimError):
            found.append(read_seed(folder))
    return found or ([] if stamp.seed is None else [stamp.seed])


def earlier_record(name: str, student: str) -> Record:
    """What was graded before 0.3.0, which kept no record: the answers in autograded/."""
    try:
        graded = json.loads(notebook_path(name, "autograded", student).read_bytes())
        return Record(answers=answers_of(graded["cells"]))
    except (OSError, ValueError):
        return Record()


def move_course(old: Path) -> None:
    """Move here the gradebook and the work that 0.1.0 kept in notebooks/assignments."""
    if not (old / "gradebook.db").is_file():
        raise GraphElimError(f"There is no gradebook.db in {old}. Give the old course's folder.")
    if taken := [name for name in [*WORK, str(SPARE)] if Path(name).exists()]:
        raise GraphElimError(f"This course already has {', '.join(taken)}. Move that away first.")
    files = [*sorted(old.glob("autograded/*/*/seed.txt")), *sorted(old.glob("source/*/seed.txt"))]
    seeds = {file.parent.name: read_seed(file.parent) for file in files}
    SPARE.mkdir()
    shutil.copy(old / "gradebook.db", SPARE)
    for name in WORK + LEFTOVERS:
        if (old / name).exists():
            shutil.move(old / name, SPARE / name if name in LEFTOVERS else name)
    for name in named() if seeds else []:
        seed = seeds.get(name, [*seeds.values()][-1])
        save(Path("source", name, "seed.txt"), f"{seed}\n".encode())
    with gradebook() as book:
        repair_tests(book)
    print(f"Moved the gradebook and the students' work from {old}. A spare is in {SPARE}.")


def repair_tests(book: Any) -> None:
    """Make the tests of 0.1.0 run on this version of the library. None becomes stricter."""
    for notebook in (nb for assignment in book.assignments for nb in assignment.notebooks):
        rows = {row.name: row for row in notebook.source_cells}
        for cell in issued_cells(book, notebook.name):
            if cell.cell_type == "code" and cell.metadata.nbgrader.grade:
                cell.source = re.sub(r",\s*ge\.(graphs|inference)\b[\w.]*", "", cell.source)
                cell.source = cell.source.replace("=True).log_partition", "=True).log_weight")
                row = rows[cell.metadata.nbgrader.grade_id]
                row.source, row.checksum = cell.source, compute_checksum(cell)
    book.db.commit()
