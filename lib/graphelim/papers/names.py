"""Reading a file of students' names, one to a line."""

import codecs
import csv
import re
import unicodedata
from pathlib import Path

from ..errors import GraphElimError

MAX_LENGTH = 120
ENCODINGS = {  # the mark of UTF-32 starts with that of UTF-16
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
HEADING = re.compile(r"((full|first|last|student'?s?)[ _]?)?names?:?|students?:?", re.IGNORECASE)
# Invisible marks that come with pasted text. The joiners U+200C and U+200D are part of a spelling.
INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]")
ONE_COLUMN = "Copy the names alone into a file names.txt, one to a line, and save it as UTF-8."


def read_names(path: Path) -> list[str]:
    """The names in the file's order, each in one form however it was typed or saved."""
    lines = [line.strip() for line in INVISIBLE.sub("", _text(path)).splitlines()]
    rows = {number: line for number, line in enumerate(lines, 1) if line}
    is_csv = path.suffix.lower() == ".csv"
    # "Family, Given" is a name, but a comma with no space after it on every line is a table.
    is_table = len(rows) > 1 and all(re.search(r"[,;]\S|,.*,.*,", line) for line in rows.values())
    found: list[str] = []
    for number, line in rows.items():
        is_quoted = re.fullmatch(r'"([^"]|"")*"', line)  # as a spreadsheet saves a comma
        cells = next(csv.reader([line[: 2 * MAX_LENGTH]])) if is_csv or is_quoted else [line]
        name = unicodedata.normalize("NFC", " ".join(cells[0].split()))
        where = f"{path}, line {number}: {line[:60]!r}"
        if "\t" in line or any(cells[1:]) or (is_csv and ";" in line) or (is_table and not is_csv):
            raise GraphElimError(f"{where} may be one name or several columns. {ONE_COLUMN}")
        if not found and HEADING.fullmatch(name):
            raise GraphElimError(f"{where} looks like a heading, and not a name. Delete that line.")
        if re.search(r"[\0-\x1f\x7f-\x9f\ufffd]|\?\?|\w\?\w", name):
            raise GraphElimError(f"{where} lost characters when it was saved. {ONE_COLUMN}")
        if len(name) > MAX_LENGTH:
            raise GraphElimError(f"{where} has over {MAX_LENGTH} characters. Shorten it.")
        found += [name] if name else []
    if not found:
        raise GraphElimError(f"{path} has no names. Put one on each line.")
    return found


def _text(path: Path) -> str:
    data = path.read_bytes()
    encoding = next((name for mark, name in ENCODINGS.items() if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text or text.startswith(r"{\rtf"):
        raise GraphElimError(f"{path} is not plain text in UTF-8 or UTF-16. {ONE_COLUMN}")
    return text
