"""The Edit page, driven by the keys that a browser would send."""

import json
import re
import zlib
from base64 import b64decode, urlsafe_b64encode
from html import unescape
from itertools import product
from pathlib import Path
from random import Random

import networkx as nx
import numpy as np
import pytest

import graphelim as ge
from graphelim import display as show
from graphelim import examples
from graphelim.display.explorer.converting import to_python
from graphelim.display.explorer.drawings import to_content
from graphelim.inputs.numerals import read_number
from sweeping import shown

NAN = np.nan


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drawn():
    """A → B, with every number that the others do not determine."""
    explorer = show.explore()
    editor = explorer.live
    editor.act(["graph"], "A -> B")
    for key, text in ([0, 0, 0], "4/5"), ([1, 0, 1], "10%"), ([1, 1, 0], "0,2"):
        editor.act(["entry", *key], text)
    return explorer, editor


def rows(editor, v):
    draft = editor.draft
    return draft.filled(draft.tables[draft.tables_of(v)[-1]]).rows.tolist()


def files():
    return sorted(path.name for path in Path().iterdir())


def link_of(explorer):
    explorer.act(["copy"])
    return re.search('data-link="([^"]*)"', explorer.view.value)[1]


def test_a_drawn_network_answers_by_bayes_rule():
    explorer, editor = drawn()
    editor.act(["observe", "B", "yes"])
    assert "<span>yes</span> <b>0.667</b>" in editor.view.value and shown(editor)
    assert explorer.evidence == {"B": "yes"} and explorer.page == "Edit"
    explorer.act(["page", "Evidence"])
    explorer.live.act([1, 0])
    assert "A: 0.947 0.053" in explorer.figure.text  # 0.72 against 0.04
    assert show.explore().evidence == editor.draft.evidence == {"B": "no"}


@pytest.mark.parametrize(
    "key, text, reason",
    [
        (["connect", "B", "A"], "", "cycle"),
        (["name", 0], "B", "already a node named B"),
        (["states", 0], "x, x", "x is listed twice"),
        (["states", 0], ",".join(map(str, range(2049))), "4,096 entries"),
        (["entry", 0, 0, 0], "-1", "negative"),
        (["entry", 0, 0, 0], "1/0", "divides by zero"),
        (["entry", 0, 0, 0], "nan", "not a number"),
        (["entry", 0, 0, 0], "1,000", "1000 or 1.000"),
        (["graph"], "C -> D -> C", "cycle"),
        (["graph"], "C <-> D", "not expected"),
        (["graph"], "C => D", "not expected"),
        (["graph"], "C ->", "lacks its second node"),
        (["graph"], "C -- D", "all arrows"),
        (["graph"], "C, D -> E", "Does C share"),
        (["title"], "../up", "none of"),
    ],
    ids=lambda x: str(x)[:20],
)
def test_a_refused_edit_changes_nothing(key, text, reason):
    _, editor = drawn()
    before = editor.draft, Path("untitled.drawing.json").read_bytes()
    editor.act(key, text)
    assert reason in editor.problem
    assert (editor.draft, Path("untitled.drawing.json").read_bytes()) == before


@pytest.mark.parametrize(
    "text, edges",
    [
        ("A -> C <- B", ["AC", "BC"]),
        ("A→B, B-->C; D\nC<-D", ["AB", "BC", "DC"]),
        ('x-ray -> "a, b -> c" <- wet grass', [("x-ray", "a, b -> c"), ("wet grass", "a, b -> c")]),
        ("A -- B -- C -- A", ["AB", "AC", "BC"]),
    ],
)
def test_a_graph_is_typed_as_text(text, edges):
    explorer = show.explore()
    explorer.live.act(["graph"], text)
    assert sorted(explorer.graph.edges) == sorted(map(tuple, edges))
    assert explorer.graph.is_directed() == (" -- " not in text)


def test_a_blank_fills_itself_in_and_a_typed_entry_is_not_hidden():
    explorer, editor = drawn()
    editor.act(["entry", 0, 0, 1], "0.3")
    assert rows(editor, "A") == [[0.8, 0.3]] and explorer.model is None
    assert "sums to 1.1, not 1" in editor.view.value
    editor.act(["entry", 0, 0, 0], "")
    assert explorer.model.tables["A"].values.tolist() == [0.7, 0.3]
    editor.act(["states", 0], "low, middle, high")
    editor.act(["entry", 0, 0, 2], "0")
    editor.act(["entry", 0, 0, 0], "0.5")
    assert rows(editor, "A") == [[0.5, 0.3, 0.2]]
    np.testing.assert_equal(rows(editor, "B"), [[0.9, 0.1], [0.2, 0.8], [NAN, NAN]])


@pytest.mark.parametrize(
    "text",
    [
        "0.6\t0.4\r\n0.25\t0.75\r\n",
        "0,6\t0,4\n25%\t75%",
        "0.6,0.4\n1/4,0.75",
        "0.6\n0.25\n",
        "P(B=yes | A)\n0.4\n0.75",
        "A\tyes\nyes\t0.75\nno\t0.4",
        "yes\tno\n0.4\t0.6\n0.75\t0.25",
        "yes\t0.25\t0.75\nno\t0.6\t0.4",
        "A\tB = Yes\tB = No\nyes\t0.75\t0.25\nno\t0.4\t0.6",
        "\tyes\tno\nno\t0.4\t0.6\nyes\t0.75\t0.25",
    ],
)
def test_a_pasted_table_follows_its_labels(text):
    _, editor = drawn()
    editor.act(["entry", 1, 0, 0], text, "paste")
    assert rows(editor, "B") == [[0.6, 0.4], [0.25, 0.75]]


@pytest.mark.parametrize("text", [".3\n.7", "yes\t.7\nno\t.3", "yes\n.7"])
def test_a_column_is_pasted_into_a_table_of_one_row(text):
    _, editor = drawn()
    editor.act(["entry", 0, 0, 0], text, "paste")
    assert rows(editor, "A") == [[0.3, 0.7]]


@pytest.mark.parametrize(
    "text", ["1\t0\n1\t0\n1\t0", "1\t0\n1", "T\tF\n1\t0\n0\t1", "no\t1\t0\nno\t0\t1", "1\t0\nx\t1"]
)
def test_a_pasted_table_that_does_not_fit_is_refused_whole(text):
    _, editor = drawn()
    editor.act(["entry", 1, 0, 0], text, "paste")
    assert editor.problem and rows(editor, "B") == [[0.9, 0.1], [0.2, 0.8]]


@pytest.mark.parametrize(
    "text, value", [("6.844e-1", 0.6844), ("40 %", 0.4), ("0,860", 0.86), ("½", 0.5), (".5", 0.5)]
)
def test_numbers_are_read_as_people_write_them(text, value):
    assert read_number(text).value == value


def test_changing_parents_keeps_the_rows_that_still_apply():
    _, editor = drawn()
    editor.act(["graph"], "C -> B")
    assert rows(editor, "B") == [[0.9, 0.1], [0.9, 0.1], [0.2, 0.8], [0.2, 0.8]]
    editor.act(["entry", 1, 3, 0], "0.5")
    for part in ["edge", "C", "B"], ["node", "C"]:
        editor.act(["delete", *part])
        np.testing.assert_equal(rows(editor, "B"), [[0.9, 0.1], [NAN, NAN]])
        editor.undo()


def test_numbers_and_evidence_follow_their_names():
    explorer, editor = drawn()
    editor.act(["observe", "A", "yes"])
    editor.act(["states", 0], "Yes, No")
    assert rows(editor, "B") == [[0.2, 0.8], [0.9, 0.1]] and explorer.evidence == {"A": "Yes"}
    editor.act(["states", 0], "wet, dry")
    editor.act(["rename", "A"], "rain")
    assert rows(editor, "B") == [[0.2, 0.8], [0.9, 0.1]] and explorer.evidence == {"rain": "wet"}


def test_switching_direction_keeps_the_distribution_and_back_again_the_arrows():
    asia = examples.asia()
    explorer = show.explore(asia, page="Edit")
    explorer.live.act(["directed"])
    assert isinstance(explorer.model, ge.MarkovNetwork)
    right = ge.enumerate_posterior(asia, "lung", {"xray": "yes"}).values
    assert ge.posterior(explorer.model, "lung", {"xray": "yes"}).values == pytest.approx(right)
    explorer.live.act(["directed"])
    assert explorer.model.tables == asia.tables
    explorer.act(["new"])
    for key, text in (["graph"], "C <- A; B -> C"), (["directed"], ""), (["directed"], ""):
        explorer.live.act(key, text)
    assert sorted(explorer.graph.edges) == [("A", "C"), ("B", "C")]


def test_a_larger_potential_keeps_its_other_edges():
    triple = ge.MarkovNetwork([ge.Factor(dict.fromkeys("abc", [0, 1]), np.ones((2, 2, 2)))])
    draft = show.explore(triple, page="Edit").live.draft
    assert sorted(draft.disconnect("a", "b").graph.edges) == [("a", "c"), ("b", "c")]
    assert list(draft.remove("a").graph.edges) == [("b", "c")]


@pytest.mark.parametrize("seed", range(3))
def test_undo_reaches_every_earlier_state_through_restarts_and_second_tabs(seed):
    rng, (_, editor) = Random(seed), drawn()
    tabs, seen, lesser = [editor], set(), set()
    for step in range(40):
        editor = rng.choice(tabs)
        nodes = [*editor.draft.states] or ["none"]
        u, v, x = rng.choice(nodes), rng.choice(nodes), rng.randrange(400)
        places = editor.draft.places
        key, text = rng.choice(
            [(["add", x, 80], ""), (["move", u, x, 80], ""), (["connect", u, v], "")]
            + [(["delete", "node", u], ""), (["rename", u], f"a long name, number {step}")]
            + [(["directed"], ""), (["observe", u, "yes"], ""), (["undo"], ""), (["redo"], "")]
            + [(["entry", 0, 0, 0], f"0.{x}"), (["states", 0], "p, q, yes")] * bool(places)
        )
        editor.act(key, text)
        (lesser if key[0] in ("delete", "directed") else seen).add(
            json.dumps(to_content(editor.draft))
        )
        assert shown(editor) if not editor.problem else editor.view.value
        tabs = [tabs[-1], show.explore().live] if step % 9 == 0 else tabs
    editor = show.explore().live
    editor.act(["add"])
    while editor.drawing.undo:
        editor.undo()
        seen.discard(json.dumps(to_content(editor.draft)))
    assert seen <= lesser and not editor.draft.states and files() == ["untitled.drawing.json"]


def test_a_deletion_that_was_undone_does_not_come_back():
    explorer, editor = drawn()
    for key in ["delete", "node", "A"], ["undo"], ["add"], ["undo"], ["undo"]:
        editor.act(key)
    assert [*explorer.graph.edges] == [("A", "B")]


def test_a_tab_says_that_another_has_renamed_its_drawing():
    _, editor = drawn()
    show.explore().live.act(["title"], "other")
    editor.act(["add"])
    assert "this is now a copy" in editor.view.value and len(files()) == 2


def test_no_edit_moves_another_node():
    _, editor = drawn()
    before = editor.draft.places["B"]
    x, y = (before[0] + 0.5) * 128, (before[1] + 0.5) * 58
    for key in ["add", x, y], ["move", "A", x + 5, y], ["graph"], ["delete", "node", "A"]:
        editor.act(key, "B -> a name that is much too long" if key == ["graph"] else "")
        assert shown(editor) and editor.draft.places["B"] == before


def test_the_other_pages_follow_with_or_without_numbers():
    explorer = show.explore(examples.asia(), {"xray": "yes", "asia": "no"}, "Edit")
    editor = explorer.live
    editor.act(["node", "asia"])
    assert shown(editor) and not files()
    editor.act(["delete"])
    assert explorer.model is None and explorer.evidence == {"xray": "yes"}
    for page in explorer.pages:
        explorer.act(["page", page])
        assert not explorer.problem and shown(explorer.live)
    editor.undo()
    assert explorer.model.factors == examples.asia().factors and len(explorer.evidence) == 2


@pytest.mark.parametrize("model", [examples.asia(), examples.square()])
def test_the_python_the_files_and_the_link_give_the_same_model(model):
    explorer = show.explore(model, page="Edit")
    editor = explorer.live
    editor.act(["name", 0], "its")
    exec(to_python(editor.draft), made := {})
    copies = [made["model"], show.explore().model, show.explore(link_of(explorer)).model]
    for kind in "drawing", "model":
        editor.act(["download", kind])
        data, name = re.search('base64,([^"]*)" download="([^"]*)"', editor.view.value).groups()
        assert (other := show.explore()).receive(name, b64decode(data))
        copies.append(other.model)
    for copy in copies:
        for ours, theirs in zip(copy.factors, model.factors, strict=True):
            assert ours.values.tolist() == theirs.values.tolist()


def test_an_unfinished_drawing_gives_its_graph_and_numbers_as_python():
    editor = show.explore(nx.DiGraph([("banana", "b")]), page="Edit").live
    editor.act(["entry", 1, 1, 0], "0.25")
    exec(to_python(editor.draft), made := {})
    assert list(made["graph"].edges) == [("banana", "b")]
    assert made["tables"][1] == (("banana", "b"), [[None, None], [0.25, 0.75]])


def test_a_drawing_has_one_file_and_replaces_no_other():
    explorer, editor = drawn()
    editor.act(["title"], "Rain")
    explorer.act(["new"])
    explorer.live.act(["add"])
    explorer.live.act(["title"], "rain")
    assert "already a drawing named" in explorer.live.problem
    assert files() == ["Rain.drawing.json", "untitled.drawing.json"]
    explorer.act(["open"], "Rain.drawing.json")
    assert explorer.model.factors == editor.draft.model.factors


def test_a_link_has_the_evidence_and_the_page_and_never_replaces_a_drawing():
    explorer, editor = drawn()
    editor.act(["observe", "B", "yes"])
    explorer.act(["page", "Stepper"])
    link = link_of(explorer)
    editor.act(["delete", "node", "A"])
    mine = Path("untitled.drawing.json").read_bytes()
    explorer.act(["link"], f"https://example.org/{link[:70]}\n{link[70:]}).")
    assert (explorer.page, explorer.evidence) == ("Stepper", {"B": "yes"})
    explorer.act(["page", "Edit"])
    explorer.live.act(["observe", "A", "no"])
    assert files() == ["untitled.drawing.json"]
    explorer.live.act(["add"])
    assert files() == ["untitled 2.drawing.json", "untitled.drawing.json"]
    assert Path("untitled.drawing.json").read_bytes() == mine


def test_a_damaged_link_or_file_is_refused_and_the_present_drawing_stays():
    def packed(data):
        return f"#network={urlsafe_b64encode(zlib.compress(data)).decode()}"

    explorer, editor = drawn()
    link, good = link_of(explorer), to_content(editor.draft) | {"name": "x", "page": "Edit"}
    bad = [good | {key: value} for key, value in product(["nodes", "tables"], [[], 3, [{}]])]
    bad += [good | {"evidence": x} for x in ({"A": "maybe"}, {"Z": "no"}, 3)]
    for content in [b"", b"[]", b"[" * 9999, *(json.dumps(one).encode() for one in bad)]:
        assert not explorer.receive("x.json", content) and explorer.problem.startswith("x.json: ")
        explorer.act(["link"], packed(content))
        assert "does not hold a network" in explorer.problem
    for text, reason in [
        (link[:-9], "cut short"),
        (link[:60] + link[61:], "damaged"),
        (packed(b" " * 10**7), "limit of 512 KiB"),
        ("hello", "not a link"),
    ]:
        explorer.act(["link"], text)
        assert reason in explorer.problem and explorer.live is editor


def test_a_drawing_that_cannot_be_saved_says_so(monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("os.replace", refuse)
    explorer, editor = drawn()
    assert explorer.model and "cannot be saved here" in editor.view.value


def test_names_stay_text():
    explorer, editor = drawn()
    editor.act(["python"])
    editor.act(["name", 0], '"><i>x</i>')
    editor.act(["states", 0], '"a, b", <i>')
    assert editor.draft.states['"><i>x</i>'] == ("a, b", "<i>")
    explorer.act(["page", "Stepper"])
    for html in editor.view.value, explorer.view.value:
        assert "<i>" not in html and '"><i>x</i>' in unescape(html)
