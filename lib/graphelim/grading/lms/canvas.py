"""Canvas: the names in its download, its gradebook, and its zip for Re-Upload Submissions."""

import re
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from ...errors import GraphElimError
from ..course import SUBMITTED
from ..recognising import hinted_set
from ..sets import named
from .roster import Roster, Sender
from .sheets import Place, Sheet, Table, letters, number_in

FILE = re.compile(
    r"(?:(?:LATE_)?(?P<anonymous>anon)_(?P<token>[^\W_]+)"
    r"|(?P<name>[\w\x80-\U0010ffff-]*?)(?:_LATE)?_(?P<number>\d+))"
    r"_(?:(?P<attachment>\d+)_(?P<rest>.+)|(?:text|link)\.html)"
)
ASSIGNMENT = re.compile(r" *\(\d+\)$")  # which tells an assignment's heading from a total's


def readings(name: str) -> list[Sender]:
    """Who may have sent a file, with the likeliest first.

    team_1_101_5001_a.ipynb is user 101's upload for the group team_1, or user 1's 5001_a.ipynb.
    """
    found = FILE.fullmatch(name)
    if not found:
        return []
    late = "LATE_" in name[: found.start("token" if found["token"] else "number")]
    who, number = found["anonymous"] or found["name"], found["token"] or found["number"]
    first = Sender("canvas", who, number, late, int(found["attachment"] or 0))
    third = re.match(r"(\d+)_.|(?:text|link)\.html$", found["rest"] or "")
    if late or found["token"] or not third:
        return [first]
    group = Sender("canvas", f"{who}_{number}", found["attachment"], False, int(third[1] or 0))
    is_likely = int(number) < 100 <= first.attachment < (group.attachment or float("inf"))
    return [group, first] if is_likely else [first, group]


def sender_of(name: str) -> Sender | None:
    return next(iter(readings(name)), None)


def uploads(name: str, student: str, roster: Roster) -> list[Path]:
    """The files and unpacked zips of a student's work on a set that Canvas named."""
    known = roster.senders("canvas", name, student)
    paths = sorted((SUBMITTED / student / name).rglob("*")) if known else []
    numbers = {sender.number for sender in known}
    return [path for path in paths if numbers & {x.number for x in readings(path.name)}]


def later_uploads(
    name: str, students: list[str], roster: Roster, groups: dict[str, bool]
) -> dict[str, tuple[str, bool]]:
    """For each folder, one with a later upload from the same sender, and whether that is certain.

    One name with two numbers is a group or two namesakes. `groups` has what a sheet has shown.
    """
    sent = {x: [readings(path.name)[0] for path in uploads(name, x, roster)] for x in students}
    latest = {
        x: max(each, key=lambda sender: sender.attachment) for x, each in sent.items() if each
    }
    found = {}
    order = sorted(latest, key=lambda folder: _rank(folder, latest[folder], roster))
    for folder, other in combinations(order, 2):
        old, new = latest[folder], latest[other]
        if old.number == new.number or (old.name, old.attachment) == (new.name, new.attachment):
            found[folder] = other, True
        elif old.name == new.name != "anon" and groups.get(folder, True):
            found.setdefault(folder, (other, folder in groups))
    return found


def _rank(folder: str, sender: Sender, roster: Roster) -> tuple[int, int]:
    """Canvas may list one upload under another member. The first folder has the marks."""
    folders = [entry.student for entry in roster] + [folder]
    return sender.attachment, -folders.index(folder)


def feedback_name(upload: str) -> str | None:
    """Canvas takes the first two pieces that are all digits as the user and the attachment."""
    sender = sender_of(upload)
    if not sender or not sender.attachment or sender.name == "anon":
        return None
    file = upload.partition(f"_{sender.number}_{sender.attachment}_")[2]
    return f"{sender.name.replace('_', '-')}-feedback_{sender.number}_{sender.attachment}_{file}"


@dataclass
class Gradebook(Sheet):
    system = "canvas"

    def identity(self, number: str) -> list[str]:
        line, names = self.lines[number], self.header.index("ID")
        return [", ".join(line[:names]), *line[names : self.header.index("Section")]]

    def places(self, name: str, students: list[str]) -> dict[str, Place]:
        roster = Roster()
        senders = {x: sender for x in students if (sender := self._sender(name, x, roster))}
        found = {}
        for student in students:
            if student in senders:
                found[student] = self._place(student, senders, roster)
            else:
                rows = self.rows_named(student)
                found[student] = Place(rows if len(rows) == 1 else [])
        return found

    def _is_own(self, sender: Sender, number: str = "") -> bool:
        """Whether a row has the sender's name. If their own row lacks it, it is a group's."""
        number = number or sender.number
        same = number in self.lines and sorted(letters(self.identity(number)[0]))
        return same == sorted(letters(sender.name))

    def _sender(self, name: str, student: str, roster: Roster) -> Sender | None:
        """The latest upload in a folder, read in the way that agrees with this sheet."""
        found = []
        for path in uploads(name, student, roster):
            options = readings(path.name)
            listed = [x for x in options if x.number in self.lines]
            found.append(max(listed or options, key=lambda x: (self._is_own(x), len(x.name))))
        found = found or roster.senders(self.system, name, student)
        return max(found, key=lambda sender: sender.attachment, default=None)

    def _place(self, folder: str, senders: dict[str, Sender], roster: Roster) -> Place:
        sender = senders[folder]
        if sender.number not in self.lines:
            return Place()
        is_own = self._is_own(sender)
        if not is_own and any(self._is_own(sender, number) for number in self.lines):
            return Place(words="the sheet has their name in one row, and their number in another")
        group = [x for x in senders.values() if x.name == sender.name and not self._is_own(x)]
        group *= not is_own
        for student, other in senders.items():
            later = _rank(student, other, roster) > _rank(folder, sender, roster)
            if later and (other in group or other.number == sender.number):
                return Place(words=f"{student} has their later upload", is_superseded=True)
        if is_own:
            return Place([sender.number])
        known = [x.sender for x in roster if x.system == self.system] + group
        others = [x for x in known if x.name == sender.name]
        members = {x.number for x in others if x.number in self.lines and not self._is_own(x)}
        words = f"is taken as a group, in the row of {self.identity(sender.number)[0]}"
        return Place([sender.number], words, sorted(members))


def read_sheet(table: Table, name: str, heading: str | None, usual: str) -> Gradebook | None:
    """`usual` is the heading that this set was last exported under."""
    header = table[0]
    if "ID" not in header[1:3] or "Section" not in header:
        return None
    number, first = header.index("ID"), header.index("Section") + 1
    lines = [line + [""] * (len(header) - len(line)) for line in table[1:]]
    columns = [*filter(ASSIGNMENT.search, header[first:])] or header[first:]
    if heading:
        found = [x for x in header[first:] if heading in (x, ASSIGNMENT.sub("", x))]
    else:
        found = [x for x in columns if x == usual] or [x for x in columns if _names(x, name)]
    if len(found) != 1:
        raise GraphElimError(
            f"Name the column for {name} with --column. The sheet has: {'; '.join(columns)}."
        )
    column = header.index(found[0])
    # The row Points Possible is the one that has a number here, and no student.
    points = [x[column].strip() for x in lines if not x[number].strip() and number_in(x[column])]
    rows = {line[number].strip(): line for line in lines if line[number].strip()}
    return Gradebook(header, rows, column, "".join(points[:1]), [*range(first), column])


def _names(heading: str, name: str) -> bool:
    """Whether a heading is the set's number, its topic, or both, and nothing else."""
    topic = re.sub(r"^[a-z]+-?\d+-", "", name).replace("-", r"[\W_]*")
    rest, count = re.subn(rf"(?i)[\W_]*{topic}\W*$", "", ASSIGNMENT.sub("", heading).strip())
    sets = named()
    alone = sum(bool(re.search(rf"\d-{topic}$", other)) for other in sets) == 1
    return hinted_set(rest, sets, whole=True) == name or bool(count and alone and not rest)
