"""`graphelim lab` on a folder that a student has worked in."""

import io
import json
import shlex

import pytest

from editions import PLACES, answered, published, released, work_in
from graphelim import cli

SET, LESSON = "ps4-treewidth", "03-elimination"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my course"


def put(path, notebook):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(notebook))
    return path.read_bytes()


def lab(folder, *options):
    return cli.main(["lab", str(folder), "--copy-only", *map(str, options)])


def work(folder, name):
    return work_in(json.loads((folder / PLACES[name]).read_bytes()), published(name))


def history(folder):
    return {path.read_bytes() for path in folder.glob("history/*/*")}


@pytest.mark.parametrize("version", [1, 2])
def test_lab_offers_an_update_and_its_advice_leaves_one_current_copy(folder, capsys, version):
    answers = {SET: {"hole": ["hole = 1", "added = 2"]}, LESSON: {"best_test": ["best_test = 1"]}}
    old = {put(folder / PLACES[n], answered(released(version, n), **answers[n])) for n in answers}
    assert lab(folder) == 0
    said = capsys.readouterr().out
    assert "has been revised" in said and "new edition" in said and "save and close" in said
    assert {(folder / PLACES[name]).read_bytes() for name in answers} == old
    for _ in range(2):
        assert cli.main([*shlex.split(said.partition("in them: graphelim")[2]), "--copy-only"]) == 0
        assert {name: work(folder, name) for name in answers} == answers
        assert history(folder) == old
    files = {
        path.relative_to(folder) for path in folder.rglob("*.*") if "history" not in path.parts
    }
    assert files == {*PLACES.values()}
    capsys.readouterr()
    lab(folder)
    assert "--update" not in capsys.readouterr().out


def test_numbered_copies_and_folders_of_editions_are_merged_once(folder, capsys, monkeypatch):
    path = folder / PLACES[SET]
    first = answered(released(2, SET), hole="first", few_edges="proof")
    files = {
        path: first,
        path.with_stem(f"{SET}-revised-1"): answered(released(3, SET), hole="second", minor="m"),
        folder / "edition-3" / PLACES[LESSON]: answered(released(3, LESSON), best_test="b"),
    }
    old = {put(*pair) for pair in files.items()}
    own = put(path.with_stem("mine"), answered(first, hole="third"))
    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert lab(folder, "--update") == 1  # nobody is there to choose
    assert "left as it was" in capsys.readouterr().out and json.loads(path.read_bytes()) == first
    monkeypatch.setattr("sys.stdin", io.StringIO("3\n2\n"))
    assert lab(folder, "--update") == 0
    assert work(folder, SET) == {"hole": ["second"], "minor": ["m"], "few_edges": ["proof"]}
    assert work(folder, LESSON) == {"best_test": ["b"]}
    assert history(folder) >= old and not (folder / "edition-3").exists()
    assert {x.read_bytes() for x in path.parent.iterdir()} == {own, path.read_bytes()}


def test_work_comes_from_another_computer_and_back_from_the_history(folder, tmp_path, monkeypatch):
    put(folder / PLACES[SET], answered(published(SET), hole="here", minor="m"))
    put(file := tmp_path / "x (1).ipynb", answered(published(SET), hole="there", few_edges="p"))
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n2\n"))
    assert lab(folder, "--merge", file) == 0 and file.exists()
    assert work(folder, SET) == {"hole": ["there"], "minor": ["m"], "few_edges": ["p"]}
    assert lab(folder, "--merge", next(folder.glob(f"history/{SET}/*{SET}.ipynb"))) == 0
    assert work(folder, SET) == {"hole": ["here"], "minor": ["m"], "few_edges": ["p"]}
    assert lab(folder, "--merge", file) == 0  # its text has been replaced, so nothing is asked
    assert work(folder, SET)["hole"] == ["here"]


@pytest.mark.parametrize(
    "content", [b'{"cells": [', json.dumps(published(LESSON)).encode()], ids=["cut", "other"]
)
def test_a_damaged_or_misplaced_file_is_named_and_left_alone(folder, capsys, content):
    lab(folder)
    (folder / PLACES[SET]).write_bytes(content)
    lab(folder, "--update")
    assert f"{SET}.ipynb is damaged, or is another notebook" in capsys.readouterr().out
    assert (folder / PLACES[SET]).read_bytes() == content


def test_the_seed_in_seed_txt_is_not_exchanged_without_asking(folder, monkeypatch):
    path = folder / PLACES[SET]
    put(path, answered(released(2, SET), hole="hole = 1"))
    path.with_name("seed.txt").write_text("our term\n")
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    assert lab(folder, "--update") == 1 and not history(folder)


def test_several_files_are_merged_and_a_choice_can_be_made_again(folder, capsys, monkeypatch):
    put(folder / PLACES[SET], answered(published(SET), hole="here"))
    put(first := folder.parent / "a.ipynb", answered(published(SET), hole="there"))
    put(second := folder.parent / "b.ipynb", answered(published(LESSON), best_test="x = 1"))
    monkeypatch.setattr("sys.stdin", io.StringIO("1\n2\n"))
    assert lab(folder, "--merge", first, "--merge", second) == 0
    assert work(folder, SET) | work(folder, LESSON) == {"hole": ["here"], "best_test": ["x = 1"]}
    advice = capsys.readouterr().out.partition("a.ipynb again: graphelim")[2].splitlines()[0]
    assert cli.main([*shlex.split(advice), "--copy-only"]) == 0
    assert work(folder, SET) == {"hole": ["there"]}


def test_a_renamed_copy_with_answers_is_named(folder, capsys):
    lab(folder)
    put((folder / PLACES[SET]).with_name("mine.ipynb"), answered(published(SET), hole="h"))
    lab(folder)
    assert "mine.ipynb has answers that" in capsys.readouterr().out


def test_an_answer_that_was_changed_back_elsewhere_is_offered(folder, tmp_path, monkeypatch):
    put(folder / PLACES[SET], answered(published(SET), hole="first"))
    monkeypatch.setattr("sys.stdin", io.StringIO("2\n2\n"))
    for text in "second", "first":
        put(file := tmp_path / "there.ipynb", answered(published(SET), hole=text))
        assert lab(folder, "--merge", file) == 0 and work(folder, SET) == {"hole": [text]}
