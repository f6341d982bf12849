"""`graphelim teach quiz`: the papers, the key, and the record that keeps the two in agreement."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..drawing.notation import counted
from ..errors import GraphElimError
from ..inputs.saving import write_whole
from .pages import key_html, quiz_html
from .questions import Question, parse_question
from .secret import digest, make_secret, read_secret
from .variants import Student, Variant, content, deal, students_of

MAX_PAPERS = 1000
RECORD = "variants.json"
DEFAULT_DRILLS = {
    "ps1-representation": "factorization:2 separation:2",
    "ps2-moralization": "moralization:2 moralization:3 separation:2",
    "ps3-elimination": "fill-in:2 elimination:2",
    "ps4-treewidth": "fill-in:3 order:2",
    "ps5-grids": "fill-in:3 order:3",
    "ps6-sum-product": "elimination:1 elimination:2",
    "ps7-junction-tree": "fill-in:3 junction-tree:3",
    "ps8-most-probable": "most-probable:1 most-probable:2",
    "ps9-approximation": "sampling:2",
    "ps10-learning": "estimation:2",
    "ps11-sequences": "filtering:1 most-probable:1",
}


def make_quiz(
    home: Path,
    name: str,
    names: Sequence[str],
    drills: Sequence[Question] = (),
    label: str = "",
    replace: bool = False,
) -> None:
    """Write the quiz of the set `name` in a folder of `home`. An empty name is left to fill in."""
    if not drills and name not in DEFAULT_DRILLS:
        raise GraphElimError(f"No drills are listed for {name}. Choose some with --drills.")
    if not re.fullmatch(r"[\w-]{0,40}", label):
        raise GraphElimError("A label has up to 40 letters, digits and hyphens, as in make-up.")
    questions = list(drills or map(parse_question, DEFAULT_DRILLS[name].split()))
    label = label.lower()  # some systems' folders have no letter case
    folder, secret = home / f"{name}-{label}".rstrip("-"), home / "secret.txt"
    earlier = folder.is_dir() and any(folder.glob("[!.]*"))
    if not secret.exists():
        if earlier and not replace:
            raise _conflict(folder, f"its secret, {secret}, is missing. Restore that file")
        home.mkdir(exist_ok=True)
        write_whole(home / ".gitignore", b"*\n")  # also in a repository that lacks our rules
        make_secret(secret)
        print(f"Made the secret {secret}. Keep it from students, and back up its folder.")
    seed = digest(read_secret(secret), name, label, *map(str, questions))
    issued = _read_record(folder, seed, questions) if earlier and not replace else {}

    if earlier and replace:
        with suppress(GraphElimError):
            issued = _read_record(folder, seed, questions)
        if issued:
            raise GraphElimError(
                f"The quiz in {folder} has these drills already, so --replace would give the same "
                "questions. For new ones, add --label with a new word."
            )

    students = students_of(names)
    dealt = deal(seed, questions, students, issued)
    title = _title(name, label)
    files = {  # in this order, so that no paper is ever without its key
        RECORD: _record(seed, questions, dealt),
        "key.html": key_html(title, questions, dealt),
        "quiz.html": quiz_html(title, [(s.name, dealt[s]) for s in students]),
    }
    if earlier and replace:
        spare = (home / "replaced" / f"{folder.name}-{n}" for n in count(1))
        kept = next(path for path in spare if not path.exists())
        kept.parent.mkdir(exist_ok=True)
        print(f"The earlier papers and their key are now in {folder.rename(kept)}")
    folder.mkdir(exist_ok=True)
    for file, text in files.items():
        write_whole(folder / file, text.encode())

    for student in students:
        if student.name and student.namesakes == 1:
            print(f"{student.name} is on several lines, and has a different paper for each.")
        elif student.name and Student(student.name, 1) in issued.keys() - students:
            print(f"Several students had the name {student.name}. This is the first one's paper.")
    if issued:
        new, gone = len(dealt) - len(issued), len(dealt) - len(students)
        print(f"Papers as before: {len(students) - new}. New: {new}. Only in the key: {gone}.")
    print(f"{counted(len(students), 'paper')}, from {' '.join(map(str, questions))}.")
    print(f"Open these in a browser, and print them:\n  {folder / 'quiz.html'}")
    print(f"  {folder / 'key.html'}")


def _title(name: str, label: str) -> str:
    parts = re.match(r"ps(\d+)-", name)
    return f"Quiz on {f'problem set {parts[1]}' if parts else name}{label and f' ({label})'}"


def _record(seed: str, questions: Sequence[Question], dealt: Mapping[Student, Variant]) -> str:
    papers = [
        [*student, variant.number, variant.sources, [*map(content, variant.problems)]]
        for student, variant in dealt.items()
    ]
    drills = " ".join(map(str, questions))
    return json.dumps({"drills": drills, "seed": digest(seed), "papers": papers}) + "\n"


def _read_record(folder: Path, seed: str, questions: Sequence[Question]) -> dict[Student, Variant]:
    """The variants that may have been printed, provided that a new key would still fit them."""
    issued, fault = {}, ""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["drills"] != " ".join(map(str, questions)):
            fault = f"it has other drills. To keep it, give --drills {record['drills']}"
        elif record["seed"] != digest(seed):
            fault = "it came from another secret. To keep it, restore that secret"
        for name, namesakes, number, sources, contents in [] if fault else record["papers"]:
            problems = [question.problem(n) for question, n in zip(questions, sources, strict=True)]
            issued[Student(name, namesakes)] = Variant(number, sources, problems)
            if [*map(content, problems)] != contents:
                fault = "the drills have changed since. Its quiz.html and key.html are still right"
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        fault = f"its {RECORD} is missing or damaged. Restore that file"
    if fault:
        raise _conflict(folder, fault)
    return issued


def _conflict(folder: Path, fault: str) -> GraphElimError:
    return GraphElimError(
        f"The quiz in {folder} may have been printed, and {fault}. For a second quiz beside it, "
        "add --label with a new word. To replace it, add --replace, which keeps the old key."
    )
