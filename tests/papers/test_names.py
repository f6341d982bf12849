"""A file of names, as people save it."""

import unicodedata

import pytest

from graphelim import GraphElimError
from graphelim.papers.names import read_names

NAMES = ["王小明", "Nguyễn Thị Ánh", "Okafor, Chidi", "علی\u200cرضا", "Li Wei", "Li Wei"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_a_messy_file_reads_as_a_clean_one(tmp_path, encoding, newline):
    lines = [f" \u200e{name.replace(' ', chr(160) * 2)}\t{newline}" for name in NAMES]
    text = "\ufeff" + unicodedata.normalize("NFD", newline.join(["", *lines]))
    (tmp_path / "names.txt").write_bytes(text.encode(encoding))
    assert read_names(tmp_path / "names.txt") == NAMES


def test_a_csv_file_of_one_column_is_read_without_its_quotes(tmp_path):
    (tmp_path / "a.csv").write_text('"Okafor, Chidi",\n,\nLi Wei,\n')
    assert read_names(tmp_path / "a.csv") == ["Okafor, Chidi", "Li Wei"]


@pytest.mark.parametrize(
    ("file", "data", "cause"),
    [
        ("a.csv", b"Okafor, Chidi\n", "line 1.*several columns.*one to a line"),
        ("a.csv", b"Okafor;Chidi\n", "several columns"),
        ("a.txt", b"Li Wei,17\nChidi Okafor,18\n", "several columns"),
        ("a.txt", b"Li Wei\nOkafor\tChidi\n", "line 2.*several columns"),
        ("a.txt", b"\nStudent Name\nLi Wei\n", "line 2.*heading"),
        ("a.txt", "José".encode("cp1252"), "not plain text"),
        ("a.txt", "Li Wei".encode("utf-16-le"), "not plain text"),
        ("a.xlsx", b"PK\3\4\0\0", "not plain text"),
        ("a.txt", "Nguyễn".encode("cp1252", "replace"), "lost characters"),
        ("a.txt", "王小明".encode("cp1252", "replace"), "lost characters"),
        ("a.txt", b"x" * 121, "over 120"),
        ("a.txt", b" \n\n", "no names"),
    ],
)
def test_a_file_that_needs_a_guess_is_refused(tmp_path, file, data, cause):
    (tmp_path / file).write_bytes(data)
    with pytest.raises(GraphElimError, match=cause):
        read_names(tmp_path / file)
