"""The arguments of `graphelim teach`. Running any step but `quiz` needs nbgrader."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from contextlib import chdir
from importlib.util import find_spec
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from ..errors import GraphElimError
from ..papers.names import read_names
from ..papers.questions import add_drills_option
from ..papers.quiz import MAX_PAPERS, make_quiz
from .sets import one_set


def describe(parser: ArgumentParser) -> None:
    steps = parser.add_subparsers(required=True, dest="step")
    release = steps.add_parser("release", help="make the handouts")
    trial = steps.add_parser("trial", help="grade the masters, leaving no trace")
    collect = steps.add_parser("collect", help="file a download in submitted/")
    grade = steps.add_parser("grade", help="run the tests on the work in submitted/, and report")
    status = steps.add_parser("status", help="list each student's state, and the next step")
    report = steps.add_parser("report", help="write the students' pages and the tables afresh")
    export = steps.add_parser("export", help="write the scores to upload to Canvas or Moodle")
    feedback = steps.add_parser("feedback", help="zip the feedback to upload to Canvas or Moodle")
    gradescope = steps.add_parser("gradescope", help="zip an autograder for Gradescope")
    quiz = steps.add_parser("quiz", help="make a paper quiz with a variant for each student")
    upgrade = steps.add_parser("upgrade", help="bring over a course from version 0.1.0")
    for step in release, trial, status, report:
        step.add_argument("sets", metavar="SET", nargs="*", help="as ps1 or project; default: all")
    release.add_argument("--seed", help="the term's seed, which is any text")
    collect.add_argument(
        "path", metavar="PATH", type=Path, help="a zip or a folder, from Canvas, Moodle or yourself"
    )
    collect.add_argument("--student", help="all of PATH is this student's work")
    grade.add_argument("sets", metavar="SET", nargs="+", help="as ps1 or project-2")
    grade.add_argument("--again", action="store_true", help="also work that has not changed")
    grade.add_argument("--student", help="grade only this student, changed or not")
    grade.add_argument("--own-seed", action="store_true", help="from now on, on their own seed")
    grade.add_argument(
        "--any-revision", action="store_true", help="from now on, even if a question was replaced"
    )
    for step in export, feedback, gradescope, quiz:
        step.add_argument("name", metavar="SET", help="as ps1 or project-2")
    export.add_argument("sheet", metavar="SHEET", type=Path, help="the CSV file, as downloaded")
    export.add_argument("--column", help="the heading of the column to fill in")
    export.add_argument(
        "--overwrite",
        metavar="STUDENT",
        nargs="+",
        action="extend",
        default=[],
        help="also replace what someone else entered for these",
    )
    feedback.add_argument("--with-tests", action="store_true", help="show the hidden tests' source")
    who = quiz.add_mutually_exclusive_group(required=True)
    who.add_argument("--names", metavar="FILE", type=Path, help="a text file, one name to a line")
    who.add_argument("--variants", metavar="N", type=int, help="so many papers with no name")
    add_drills_option(quiz)
    quiz.add_argument("--label", default="", help="another quiz on the set, such as make-up")
    quiz.add_argument("--replace", action="store_true", help="set the earlier quiz and key aside")
    upgrade.add_argument(
        "old", metavar="DIR", nargs="?", type=Path, help="default: notebooks/assignments"
    )


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, TextIOWrapper):  # a student's name may not fit the console's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return 0 if _run(options) else 1
    except (GraphElimError, OSError) as error:
        print(f"graphelim: {error}", file=sys.stderr)
        return 1


def _run(options: Namespace) -> bool:
    course = Path("teaching" if Path("teaching").is_dir() else "").resolve()
    if not (course / "nbgrader_config.py").is_file():
        raise GraphElimError("Run this at the top of a clone, or in its folder teaching.")
    given: dict[str, Any] = {
        name: value.expanduser().resolve() if isinstance(value, Path) else value
        for name, value in vars(options).items()
        if name not in ("command", "step")
    }
    if options.step == "quiz":
        with chdir(course):
            return _quiz(**given)
    for package in "nbgrader", "latex2mathml":
        if not find_spec(package):
            raise GraphElimError(f"Grading needs {package}. Install it: uv sync --extra grading")
    from . import commands

    if options.step == "upgrade":
        given["old"] = given["old"] or course.parent / "notebooks/assignments"
    with chdir(course), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Object of type .* not in session", module="nbgrader")
        return bool(getattr(commands, options.step)(**given))


def _quiz(name: str, names: Path | None, variants: int, **choices: Any) -> bool:
    listed = read_names(names) if names else []
    if not 1 <= (count := len(listed) or variants) <= MAX_PAPERS:
        raise GraphElimError(f"A quiz has from 1 to {MAX_PAPERS:,} papers, and not {count:,}.")
    make_quiz(Path("quizzes").resolve(), one_set(name), listed or [""] * count, **choices)
    return True
