"""A student's folder, as `graphelim lab` keeps it: one current copy of each notebook."""

import json
import shlex
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from textwrap import indent

from ..drawing.notation import counted
from ..errors import GraphElimError
from ..inputs.saving import write_whole
from .answers import Original
from .choices import Choice
from .editions import identify
from .merging import lacking, merge
from .notebooks import NUMBERED, Notebook, digest, is_handout, is_notebook, source, stamp_of

PACKAGE = Path(__file__).parents[1]
HISTORY = "history"
CLOSE = "First save and close those notebooks in JupyterLab, which would keep showing the old text."


def course_files() -> Iterator[tuple[Path, Path]]:
    """Each file that a student gets, with its place in their copy."""
    # A wheel carries the course inside the package. In a clone it stands beside lib/.
    course = (
        PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parents[1] / "notebooks"
    )
    for path in sorted(course.glob("*.ipynb")):
        yield path, Path(path.name)
    for path in sorted(filter(Path.is_file, course.glob("assignments/*/[!.]*"))):
        handout = path.with_name(f"{path.parent.name}.ipynb")
        is_data = path.suffix != ".ipynb" and path.name != "seed.txt"
        if handout.is_file() and (path == handout or is_data):
            yield path, path.relative_to(course)


def copy_course(folder: Path) -> None:
    """Copy the files that the folder lacks."""
    copied = kept = 0
    for origin, name in course_files():
        target, content = folder / name, origin.read_bytes()
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            file = target.open("xb")  # fails on anything that is there, even a broken link
        except FileExistsError:
            kept += not target.is_file() or target.read_bytes() != content
            continue
        try:
            with file:
                file.write(content)
        except BaseException:
            target.unlink()  # or the next run would keep half a notebook
            raise
        copied += 1
    print(f"Copied {counted(copied, 'file')} to {folder}")
    if kept:
        print(f"Kept your version of {counted(kept, 'file')}")


def update(folder: Path, accepted: bool) -> bool:
    """Name each notebook that has a new revision or several copies. If accepted, make it one."""
    originals, titles = _published()
    due, usual = [], {folder / name for name in originals}
    for name, original in originals.items():
        mine = _read(folder / name)
        if not mine or identify(mine, titles) not in (None, original.name):
            print(f"! {name} is damaged, or is another notebook. Rename it, and run this again.")
            continue
        others = [x for x in _earlier_copies(folder, name) if _is_of(_read(x), original, titles)]
        names = ", ".join(str(path.relative_to(folder)) for path in others)
        for path in sorted({*(folder / name).parent.glob("*.ipynb")} - {*others, *usual}):
            extra = _read(path) or {}
            if _is_of(extra, original, titles) and lacking(
                original, extra, [mine, *_history(folder, original)]
            ):
                print(f"{path.name} has answers that {name} lacks. To take them: ", end="")
                print(f"graphelim lab {_quoted(folder)} --merge {_quoted(path)}")
        words = [original.notice(mine), f"It has other copies to merge: {names}." if others else ""]
        if any(words):
            print(f"{name}:", *filter(None, words))
            due.append((name, others))
    if due and not accepted:
        print(f"\n{CLOSE}\nThen, to update them with your answers in them: ", end="")
        print(f"graphelim lab --update {_quoted(folder)}")
    if not due or not accepted:
        return True
    _wait_until_closed()
    return False not in [_merge(folder, n, originals[n], others, True) for n, others in due]


def bring(folder: Path, file: Path) -> bool:
    """Merge a copy from another computer, or from the history, into the current copy."""
    originals, titles = _published()
    if file.is_dir():
        raise GraphElimError(f"{file} is a folder. Give each notebook with a --merge of its own.")
    notebook = _read(file)
    if not notebook and file.suffix == ".json":
        raise GraphElimError(f"Open {file} on the site, if it is a backup. Download each notebook.")
    if not notebook:
        raise GraphElimError(f"{file} is {'not a whole notebook' if file.exists() else 'missing'}.")
    for name, original in originals.items():
        if _is_of(notebook, original, titles):
            print(f"{file} is a copy of {name}.")
            _wait_until_closed()
            return _merge(folder, name, original, [file], False)
    raise GraphElimError(f"{file} is not a copy of any notebook of this course.")


def _merge(folder: Path, name: Path, original: Original, others: list[Path], update: bool) -> bool:
    """The copies that an update merges are moved into the history. A file that is brought stays."""
    path, history = folder / name, folder / HISTORY / original.name
    restoring = any(x.resolve().parent == history.resolve() for x in others)
    earlier = [] if restoring else _history(folder, original)
    chosen: dict[str, int] = {}
    while True:  # the files are read again after each choice, which may have taken long
        copies = [(_label(x, folder), mine) for x in [path, *others] if (mine := _read(x))]
        if len(copies) <= len(others):
            raise GraphElimError(f"{name} is damaged. Rename it, and run this again.")
        brought = [(label, _dated(x, file)) for (label, x), file in zip(copies[1:], others)]
        outcome = merge(original, copies[0], brought, earlier, chosen, update)
        if outcome.notebook:
            break
        try:
            chosen |= {choice.id: _ask(name, choice) for choice in outcome.choices}
        except EOFError:
            print(f"\n! {name} is left as it was before this merge. To choose, use a terminal.")
            return False
    kept = {x: _keep(x, history) for x in [path, *others]}
    is_changed = outcome.notebook["cells"] != copies[0][1]["cells"]
    if outcome.notebook != copies[0][1]:
        merged = json.loads(json.dumps(outcome.notebook))
        merged["metadata"].get("graphelim", {}).pop("saved", None)  # only the site keeps it true
        write_whole(path, json.dumps(merged, indent=1).encode())
    if update:
        for other in others:
            other.unlink()
            with suppress(OSError):  # unless it holds other files
                other.parent.rmdir()
    state = "up to date" if update else "merged" if is_changed else "unchanged"
    print(f"{name} is {state}.", *outcome.report)
    if is_changed:
        print(f"  Your earlier copy is {kept[path].relative_to(folder)}")
    if others and not restoring and (chosen or any("Not taken" in x for x in outcome.report)):
        for origin, file in kept.items():
            if lacking(original, _read(file) or {}, [outcome.notebook]):
                whose = "your earlier copy" if origin == path else origin
                print(f"  To be offered the answers of {whose} again: ", end="")
                print(f"graphelim lab {_quoted(folder)} --merge {_quoted(file)}")
    return True


def _history(folder: Path, original: Original) -> list[Notebook]:
    paths = (folder / HISTORY / original.name).glob("*.ipynb")
    return [_dated(notebook, path) for path in paths if (notebook := _read(path))]


def _dated(notebook: Notebook, path: Path) -> Notebook:
    if stamp := notebook["metadata"].get("graphelim"):
        stamp["saved"] = datetime.fromtimestamp(path.stat().st_mtime, UTC).isoformat()
    return notebook


def _ask(name: Path, choice: Choice) -> int:
    print(f"\n{name}: {choice.title}")
    for number, (label, cells) in enumerate(choice.options, 1):
        print(f"[{number}] {label}")
        for cell in cells:
            print(indent(source(cell), "      "), end="\n\n")
            for file, picture in (cell.get("attachments") or {}).items():
                print(f"      (the picture {file}, with the checksum {digest(picture)})")
    numbers = [str(n + 1) for n in range(len(choice.options))]
    prompt = f"Keep which? The history gets them all. [{'/'.join(numbers)}] "
    while (reply := input(prompt).strip()) not in numbers:
        print("Type one of those numbers, or Ctrl+C to change nothing.")
    return numbers.index(reply)


def _keep(path: Path, history: Path) -> Path:
    """Put a file in the history, read-only so that nobody continues to work in it there."""
    data = path.read_bytes()
    history.mkdir(parents=True, exist_ok=True)
    if same := [old for old in history.glob("*.ipynb") if old.read_bytes() == data]:
        return same[0]
    time = f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d-%H%M%S}"
    stamps = (f"{time}-{n}" if n > 1 else time for n in count(1))
    names = (history / f"{stamp}-{path.stem}.ipynb" for stamp in stamps)
    write_whole(target := next(name for name in names if not name.exists()), data)
    target.chmod(0o444)
    return target


def _earlier_copies(folder: Path, name: Path) -> list[Path]:
    """The numbered files and the folders of editions that versions up to 0.3.0 made."""
    tops = [folder, *sorted(folder.glob("edition-[0-9]"))]
    files = [path for top in tops for path in sorted((top / name).parent.glob("*.ipynb"))]
    return [x for x in files if NUMBERED.sub("", x.name) == name.name and x != folder / name]


def _published() -> tuple[dict[Path, Original], dict[str, str]]:
    """Each notebook by its place, and its first line by its name."""
    files = [(name, path) for path, name in course_files() if path.suffix == ".ipynb"]
    originals = {name: Original(name.stem, json.loads(path.read_bytes())) for name, path in files}
    return originals, {x.name: x.title for x in originals.values()}


def _is_of(notebook: Notebook | None, original: Original, titles: dict[str, str]) -> bool:
    return bool(notebook and identify(notebook, titles) == original.name)


def _read(path: Path) -> Notebook | None:
    with suppress(OSError, ValueError):
        if is_notebook(content := json.loads(path.read_bytes())):
            seed = path.with_name("seed.txt")  # where a handout without a revision has its seed
            if is_handout(content) and not stamp_of(content).revision and seed.is_file():
                stamp = content["metadata"].setdefault("graphelim", {})
                stamp["seed"] = seed.read_text("utf-8-sig", "replace").strip()
            return dict(content)
    return None


def _label(path: Path, folder: Path) -> str:
    name = path.relative_to(folder) if path.is_relative_to(folder) else path
    return f"{name}, saved {datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}"


def _wait_until_closed() -> None:
    print(f"\n{CLOSE}")
    if sys.stdin and sys.stdin.isatty():
        input("Press Enter to continue, or Ctrl+C to change nothing. ")


def _quoted(path: Path) -> str:
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(str(path))
