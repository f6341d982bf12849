"""The commands of `graphelim teach`. Each runs in the course, and says whether all went well."""

import json
import shutil
from collections.abc import Callable, Sequence
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from ..copies.notebooks import role
from ..errors import GraphElimError
from ..exercises.problems import read_seed
from . import collecting, exporting, migration
from .course import RELEASING, apply, gradebook, notebook_path, save
from .feedback import cells_of, pack
from .grades import UNTESTED, Row, survey
from .handouts import PUBLIC, publish, require_unedited
from .inventory import Inventory
from .lms.gradescope import bundle
from .pages import page
from .questions import is_test
from .records import ANY_REVISION, OWN_SEEDS, add_to_list
from .reports import has_notes, print_status, write_grades, write_questions
from .running import grade_all
from .sets import named, one_set

WRITTEN = "The scores are in grades.csv and questions.csv, and the students' pages in feedback/."


def release(sets: Sequence[str] = (), seed: str | None = None) -> bool:
    """Make the handouts. One that cannot be made stays as it was, and so does its seed."""
    if seed is not None and not (seed.strip() and seed.isprintable()):
        raise GraphElimError("The seed is empty, or is not one line. Give any text.")
    well, handed_in = True, {row.name for row in survey()[2]}
    for name in named(sets):
        master = Path("source", name)
        before = read_seed(master)
        wanted = before if seed is None else seed.strip()
        if wanted != before and name in handed_in:
            print(f"{name} has submissions, so it keeps its seed.")
            wanted = before
        try:
            save(master / "seed.txt", f"{wanted}\n".encode())
            _make_handout(name)
            print(f"{notebook_path(name, 'release')}: seed {wanted!r}")
        except Exception as error:  # nbgrader's steps raise many kinds for a faulty master
            save(master / "seed.txt", f"{before}\n".encode())
            print(f"! {name} is left as it was. {error}")
            well = False
    for name in sorted({row.name for row in _write_results()[1] if row.pending}):
        print(f"{name} has work that these tests have not graded. Grade it again.")
    return well


def _make_handout(name: str) -> None:
    master, handout = notebook_path(name, "source"), notebook_path(name, "release")
    for path in handout, PUBLIC / notebook_path(name):
        require_unedited(path)
    files: Any = nbformat
    notebook = files.read(master, as_version=4)
    with gradebook() as book:
        book.update_or_create_assignment(name)
        notebook = apply(RELEASING, notebook, name, master.parent)
    others = shutil.ignore_patterns("*.ipynb", "seed.txt", ".*", "__pycache__")
    shutil.copytree(master.parent, handout.parent, ignore=others, dirs_exist_ok=True)
    save(handout, f"{files.writes(notebook)}\n".encode())
    (handout.parent / "seed.txt").unlink(missing_ok=True)
    publish([str(master)])


def trial(sets: Sequence[str] = ()) -> bool:
    """Grade the masters in a temporary course, which leaves no trace in the real one."""
    well, names = True, named(sets)
    with TemporaryDirectory() as folder:
        course = Path(folder, "course")
        for name in names:
            for stage in "source", "submitted/master":
                shutil.copytree(Path("source", name), course / stage / name)
        shutil.copy("nbgrader_config.py", course)
        with chdir(course):
            for name in names:
                try:
                    _make_handout(name)
                except Exception as error:
                    raise GraphElimError(f"The master of {name} has a fault. {error}") from None
            recognise, inventory, _ = survey()
            list(grade_all({key: w for key, w in inventory.works.items() if w.path}, recognise))
            for row in survey()[2]:
                tests = {
                    role(c)["grade_id"]: role(c)["points"]
                    for c in recognise.issued[row.name]
                    if is_test(c)
                }
                failed = _failed_tests(row) if row.score is not None else row.notes
                earned = sum(row.points.get(key) or 0 for key in tests)
                score = f"{earned:g} of the {sum(tests.values()):g} tested points."
                print(f"{row.name}: the master earns {score}", *failed)
                well &= not failed
    return well


def _failed_tests(row: Row) -> list[str]:
    """An optional question's tests count too, though they have no points."""
    cells = json.loads(notebook_path(row.name, "autograded", row.student).read_bytes())["cells"]
    return [
        f"{role(cell)['grade_id']} fails."
        for cell in filter(is_test, cells)
        if any(x["output_type"] == "error" or x.get("name") == "stderr" for x in cell["outputs"])
    ]


def collect(path: Path, student: str | None = None) -> bool:
    recognise, _, before = survey()
    well = collecting.collect(path, student, recognise)
    inventory, rows = _write_results()
    is_new = _news(before)
    names = [row.name for row in rows if row.status != "missing" and row not in before]
    print_status(inventory, rows, names, is_new)
    return well


def _news(before: list[Row]) -> Callable[[Row], bool]:
    """Whether a row has notes that it did not have before."""
    said = {(row.name, row.student): {UNTESTED, *row.notes, *row.private} for row in before}
    return lambda row: bool(
        {*row.notes, *row.private} - said.get((row.name, row.student), {UNTESTED})
    )


def grade(
    sets: Sequence[str],
    student: str | None = None,
    own_seed: bool = False,
    any_revision: bool = False,
    again: bool = False,
) -> bool:
    """Run the tests on the work that is new or has changed, and report."""
    if (own_seed or any_revision) and student is None:
        raise GraphElimError(f"--{'own-seed' if own_seed else 'any-revision'} needs --student.")
    names, (recognise, inventory, rows) = named(sets), survey()
    rows = [row for row in rows if row.name in names and student in (None, row.student)]
    rows = [x for x in rows if (x.name, x.student) in inventory.works and x.status != "replaced"]
    if not rows:
        print_status(inventory, [], [])
        raise GraphElimError(f"There is no work in submitted/{student or 'STUDENT'}/{sets[0]}.")
    if missing := sorted({row.name for row in rows if not recognise.issued[row.name]}):
        raise GraphElimError(f"First run: graphelim teach release {' '.join(missing)}")
    for row in rows:
        if own_seed:
            add_to_list(OWN_SEEDS, row.name, row.student)
        if any_revision:
            add_to_list(ANY_REVISION, row.name, row.student)
    due = [(x.name, x.student) for x in rows if x.pending or not x.points or again or student]
    works = {key: inventory.works[key] for key in due if inventory.works[key].path}
    for number, done in enumerate(grade_all(works, recognise), 1):
        print(f"[{number}/{len(works)}] {done}", flush=True)
    inventory, rows = _write_results()
    print_status(inventory, rows, names, lambda x: has_notes(x) and (x.name, x.student) in works)
    print(WRITTEN)
    rows = [row for row in rows if row.name in names and student in (None, row.student)]
    return not inventory.loose and all(row.status != "not graded" for row in rows)


def report(sets: Sequence[str] = ()) -> bool:
    """Write the students' pages and the tables afresh, from the marks as they now stand."""
    names = named(sets)
    print_status(*_write_results(), names)
    print(WRITTEN)
    return True


def status(sets: Sequence[str] = ()) -> bool:
    names = named(sets)
    _, inventory, rows = survey()
    if not any(row.name in names for row in rows):
        print("No work has been handed in. Next: graphelim teach collect PATH")
    print_status(inventory, rows, names, lambda _: True, hardest=True)
    return True


def export(
    name: str, sheet: Path, column: str | None = None, overwrite: Sequence[str] = ()
) -> bool:
    well = exporting.export(name := one_set(name), _rows_of(name), sheet, column, overwrite)
    _write_results()  # the sheet may have shown which uploads are one group's
    return well


def feedback(name: str, with_tests: bool = False) -> bool:
    return pack(name := one_set(name), _rows_of(name), with_tests)


def gradescope(name: str) -> bool:
    bundle(one_set(name))
    return True


def _rows_of(name: str) -> list[Row]:
    if rows := [row for row in _write_results()[1] if row.name == name]:
        return rows
    raise GraphElimError(f"No work has been handed in for {name}.")


def upgrade(old: Path) -> bool:
    migration.move_course(old)
    return release()


def _write_results() -> tuple[Inventory, list[Row]]:
    """Write grades.csv and the pages. Work that has no score has no page."""
    _, inventory, rows = survey()
    if not rows and not Path("grades.csv").exists():
        return inventory, rows
    with gradebook() as book:
        write_grades(book, rows)
    write_questions(rows)
    for row in rows:
        path = notebook_path(row.name, "feedback", row.student).with_suffix(".html")
        if row.score is None:
            path.unlink(missing_ok=True)
        elif notebook_path(row.name, "autograded", row.student).exists():
            save(path, page(cells_of(row)).encode(errors="replace"))
    return inventory, rows
