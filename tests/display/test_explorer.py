import gzip
import json
import math
import re
import tracemalloc
from base64 import b64encode
from html import unescape
from pathlib import Path
from xml.etree import ElementTree

import ipywidgets
import networkx as nx
import numpy as np
import pytest

import graphelim as ge
from graphelim import display as show
from graphelim import examples
from sweeping import shown, sweep

NAMES = ["<b>x</b>", 'a"b', "\\N", "$x$"]
UAI = b"MARKOV 2 2 2 1 2 0 1 4 1 0 2 3"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The Edit page saves its drawing in the current folder."""
    monkeypatch.chdir(tmp_path)


def turn(explorer, page):
    explorer.act(["page", page])
    assert explorer.page == page


def choose(explorer, v):
    explorer.act(["node"], str([*explorer.graph].index(v)))


def visit(explorer):
    for page in explorer.pages:
        turn(explorer, page)
        assert not explorer.problem
        yield explorer.live


@pytest.mark.parametrize(
    "thing",
    [
        examples.square(),
        examples.ising(2, 3),
        nx.empty_graph(1),
        nx.MultiGraph([(0, 1), (0, 1), (1, 1), (2, "2")]),
        nx.DiGraph([(0, 2), (1, 2), (2, 2)]),
        ge.MarkovNetwork([ge.Factor({}, 2), ge.Factor({"a": [0, 1], "b": ["only"]}, [[1], [2]])]),
    ],
)
def test_every_page_draws_for_odd_but_legal_things(thing):
    for page in visit(show.explore(thing)):
        if page.sliders:
            sweep(page)
        elif not page.view.clickable:
            shown(page)
        else:
            page.click(next(iter(page.places.centres)))
            shown(page)


def test_names_appear_as_typed_on_every_page():
    tables = [ge.Factor({NAMES[0]: NAMES}, [0.25] * 4)]
    tables += [ge.Factor({a: NAMES, b: NAMES}, [[0.25] * 4] * 4) for a, b in zip(NAMES, NAMES[1:])]
    explorer = show.explore(ge.BayesianNetwork(tables), {NAMES[3]: NAMES[0]})
    for page in visit(explorer):
        texts = {"".join(e.itertext()) for e in ElementTree.fromstring(page.figure.svg()).iter()}
        assert set(NAMES) <= texts and "<b>x" not in page.view.value
        assert page.figure.png().startswith(b"\x89PNG")
    explorer.receive("<b>.txt", b"")
    assert "<b>" not in explorer.view.value and "<b>.txt" in unescape(explorer.view.value)


def test_the_pages_share_the_evidence_and_the_order():
    explorer = show.explore(examples.asia(), page="Eliminate by hand")
    for v in explorer.graph:
        explorer.live.click(v)
    turn(explorer, "Evidence")
    explorer.live.click("xray")
    turn(explorer, "Stepper")
    choose(explorer, "lung")
    order, step, _ = explorer.live.sliders
    order.label, step.index = "yours", len(step.choices) - 1
    right = ge.enumerate_posterior(explorer.model, "lung", {"xray": "yes"}).values[0]
    assert f"yes: {right:.3f}" in explorer.figure.text
    assert explorer.order == list(explorer.graph) and explorer.evidence == {"xray": "yes"}


def test_uploads_of_each_format(tmp_path):
    explorer = show.explore()
    ge.write_model(examples.asia(), tmp_path / "asia.bif")
    explorer.receive("asia.bif", (tmp_path / "asia.bif").read_bytes())
    assert explorer.model.states == examples.asia().states
    explorer.receive("ring.gr", b"p tw 3 3\n1 2\n2 3\n3 1\n")
    assert explorer.model is None and explorer.summary == "ring.gr: 3 nodes, 3 edges."
    explorer.receive("../Pair.UAI.gz", gzip.compress(UAI))
    explorer.receive("pair.uai.evid", b"1 0 1")
    assert explorer.evidence == {0: 1} and "1: 0.400 0.600" in explorer.figure.text


@pytest.mark.parametrize(
    "name, content, reason",
    [
        ("bad.bif", b"variable {", "bad.bif, line 1"),
        ("empty.uai", b"", "empty.uai, line 1"),
        ("notes.txt", b"hello", "notes.txt: "),
        ("huge.bif", None, "ge.read_model('huge.bif')"),
        ("zero.evid", b"2 0 0 1 1", "probability zero"),
        ("other.evid", b"1 7 0", "7 is not a variable"),
        ("many.gr", b"p tw 6000 0", "at most 5,000 nodes"),
    ],
)
def test_a_refused_file_is_a_sentence_and_the_last_state_stays(name, content, reason):
    explorer = show.explore()
    explorer.receive("pair.uai", UAI)
    explorer.receive("pair.evid", b"1 0 1")
    before = explorer.model, explorer.evidence, explorer.figure.text
    explorer.receive(name, content)
    assert reason in explorer.problem and "/" not in explorer.problem
    assert explorer.problem.startswith(name) and explorer.body.children == (explorer.live,)
    assert (explorer.model, explorer.evidence, explorer.figure.text) == before


def test_what_cannot_be_opened_is_a_sentence(tmp_path):
    assert "No such file" in show.explore(tmp_path / "missing.bif").problem
    assert "directed cycle" in show.explore(nx.DiGraph(["ab", "ba"])).problem
    assert "no variables" in show.explore(nx.Graph()).problem
    assert "got a list" in show.explore([1]).problem


def test_a_model_too_wide_for_posteriors_still_shows_its_orderings():
    explorer = show.explore(examples.ising(30), page="Evidence")
    assert "the limit is 256 MiB" in explorer.figure.text
    turn(explorer, "Orderings")
    assert "sweep | 30 |" in explorer.figure.text


@pytest.mark.reference
@pytest.mark.parametrize("name, drawn", [("andes.bif", 223), ("munin.bif.gz", 16)])
def test_real_networks(data, name, drawn):
    explorer = show.explore(data / "bif" / name)
    explorer.act(["node"], str(len(explorer.graph) - 1))
    for page in visit(explorer):
        shown(page)
    v = list(explorer.graph)[-1]
    assert explorer.live.view.value.count("data-node") == drawn
    assert explorer.live.beliefs[v].values == pytest.approx(ge.posterior(explorer.model, v).values)


def test_refused_evidence_is_reported_whatever_page_is_asked_for():
    explorer = show.explore(examples.asia(), {"tub": "yes", "either": "no"}, page="Stepper")
    assert "probability zero" in explorer.problem


def test_evidence_chosen_with_a_refused_model_is_not_applied_to_the_last_one():
    explorer = show.explore()

    def upload(*files):
        for i, (name, content) in enumerate(files):
            for at in range(0, len(content), 6):
                piece = b64encode(content[at : at + 6]).decode()
                explorer.act(["file", name, len(content), at, i == 0], piece)

    upload(("pair.uai", UAI))
    upload(("bad.uai", b"MARKOV"), ("bad.evid", b"1 0 1"))
    assert "bad.uai, line 1" in explorer.problem and explorer.evidence == {}
    upload(("pair.uai", UAI), ("pair.evid", b"1 0 1"))
    assert not explorer.problem and explorer.evidence == {0: 1}


def test_a_repeated_arrow_does_not_hide_a_marriage():
    explorer = show.explore(nx.MultiDiGraph(["ac", "ac", "bc"]), page="Moral graph")
    assert "Edges added by moralizing: 1." in explorer.figure.text


def test_the_stepper_sweeps_an_oblong_grid_the_narrow_way():
    for shape in (3, 8), (8, 3):
        explorer = show.explore(examples.ising(*shape), page="Orderings")
        assert "sweep | 3 |" in explorer.figure.text
        turn(explorer, "Stepper")
        explorer.act(["node"], "23")  # the corner where a sweep ends
        explorer.live.controls["order"].label = "sweep"
        assert "all steps | 23 | 3 |" in explorer.figure.text


def answer(explorer):
    step = explorer.live.controls["step"]
    step.index = len(step.choices) - 1
    return explorer.figure.text


def test_the_stepper_and_the_evidence_page_hold_one_evidence():
    asia = examples.asia()
    explorer = show.explore(asia, {"xray": "yes", "smoke": "no"}, "Stepper")
    choose(explorer, "lung")
    order, xray = explorer.live.controls["order"], explorer.live.controls["evidence"]["xray"]
    for state, seen in ("no", {"xray": "no"}), ("unobserved", {}):
        xray.label, seen = state, seen | {"smoke": "no"}
        right = ge.enumerate_posterior(asia, "lung", seen).values[0]
        for index in range(len(order.choices)):
            order.index = index
            assert f"yes: {right:.3f}" in answer(explorer) and not explorer.live.problem
        assert explorer.evidence == seen
    turn(explorer, "Evidence")
    assert explorer.live.beliefs["lung"].values[0] == pytest.approx(right)
    explorer.live.undo()
    assert explorer.evidence == {"xray": "no", "smoke": "no"}
    explorer.live.undo()
    turn(explorer, "Stepper")
    assert explorer.live.controls["evidence"]["xray"].chosen == "yes"


def test_the_stepper_does_not_pass_on_impossible_evidence():
    explorer = show.explore(examples.asia(), {"tub": "yes", "either": "yes"}, "Stepper")
    explorer.live.controls["evidence"]["either"].label = "no"
    assert "probability zero" in explorer.live.problem and explorer.evidence["either"] == "yes"


def test_an_evidence_file_adds_as_one_move():
    explorer = show.explore()
    explorer.receive("pair.uai", UAI)
    turn(explorer, "Evidence")
    explorer.live.click(0)
    explorer.live.click(0)
    explorer.receive("none.evid", b"0")
    assert explorer.evidence == {0: 1}
    explorer.receive("more.evid", b"1 1 0")
    assert explorer.evidence == {0: 1, 1: 0}
    for before in {0: 1}, {0: 0}, {}:
        explorer.live.undo()
        assert explorer.evidence == before


def test_undo_outlives_a_move_to_another_neighbourhood():
    explorer = show.explore(examples.ising(1, 301), page="Evidence")
    explorer.live.click((0, 0))
    explorer.act(["node"], str(300))
    assert list(explorer.evidence) == [(0, 0)]
    explorer.live.undo()
    assert explorer.evidence == {}


def test_too_wide_a_model_is_still_drawn_and_evidence_can_cut_it():
    pair = [[2, 1], [1, 2]]
    edges = nx.complete_graph(40).edges
    model = ge.MarkovNetwork([ge.Factor({a: [0, 1], b: [0, 1]}, pair) for a, b in edges])
    explorer = show.explore(model)
    for title in "Stepper", "Evidence":
        turn(explorer, title)
        assert explorer.live.view.value.count("data-node") == 40
        assert "256 MiB" in explorer.figure.text and "max_bytes" not in explorer.figure.text
    explorer.live.click(0)
    assert explorer.evidence == {0: 0} and not explorer.live.beliefs
    explorer.receive("most.evid", ("38 " + " ".join(f"{v} 0" for v in range(1, 39))).encode())
    assert explorer.live.beliefs[39].values[1] * (1 + 2**39) == pytest.approx(1)


@pytest.mark.reference
def test_a_competition_grid_takes_its_evidence(data):
    explorer = show.explore(data / "uai/Grids_15.uai")
    explorer.load(data / "uai/Grids_15.uai.evid")
    assert not explorer.problem
    assert "data-node" in explorer.live.view.value and "max_bytes" not in explorer.figure.text


def test_a_small_file_cannot_fill_the_memory():
    parents = [f"p{i}" for i in range(24)]
    text = "".join(f"variable {v} {{ type discrete [2] {{ a, b }}; }}" for v in [*parents, "c"])
    text += "".join(f"probability ({v}) {{ table .5, .5; }}" for v in parents)
    text += f"probability (c | {', '.join(parents)}) {{ default .5, .5; }}"
    explorer = show.explore()
    tracemalloc.start()
    explorer.receive("wide.bif", text.encode())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < show.WIDGET_BYTES and explorer.problem.startswith("wide.bif: ")
    assert "ge.read_model('wide.bif')" in explorer.problem and "max_bytes" not in explorer.problem


@pytest.mark.parametrize("sizes", [(3, 7, 4), (5, 2, 6), (30,), (2,)])
def test_every_entry_of_every_table_can_be_seen(sizes):
    states = {f"v{i}": [f"s{k}" for k in range(size)] for i, size in enumerate(sizes)}
    count = math.prod(sizes)
    factors = [
        ge.Factor(states, np.arange(k * count, (k + 1) * count).reshape(sizes)) for k in range(4)
    ]
    page, seen = show.explore(ge.MarkovNetwork(factors)).live, []
    for _ in range(page.sheets):
        for row in re.findall(r"^(?:s\d+ \| )*\d+(?: \| \d+)*$", page.figure.text, re.MULTILINE):
            at = [int(k) for k in re.findall(r"s(\d+)", row)]
            entries = [int(x) for x in re.findall(r"\b\d+", row)]
            assert np.ravel(factors[entries[0] // count].values[*at]).tolist() == entries
            seen += entries
        page.act(["sheet", 1])
    assert seen == list(range(4 * count))


def test_a_table_of_24_rows_is_shown_whole():
    page = show.explore(examples.alarm()).live
    page.click("VENTLUNG")
    assert page.figure.text.count(" | ") == 25 * 6 and page.sheets == 1


def test_the_orderings_page_agrees_with_the_plan():
    model = examples.alarm()
    explorer = show.explore(model, page="Orderings")
    explorer.live.controls["key"].label = "min-degree"
    for i, step in enumerate(ge.plan(model, order=ge.find_order(model, method="min-degree")).steps):
        explorer.live.controls["step"].index = i
        said = f"eliminates {step.variable}: width {len(step.scope)}, {step.cells:,} entries"
        assert said in explorer.figure.text


def test_the_graph_is_shown_before_a_page_is_worked_out():
    explorer, sent = show.explore(examples.alarm()), []
    explorer.body.observe(lambda change: sent.extend(change.new), "children")
    for title in "Orderings", "Stepper", "Evidence":
        turn(explorer, title)
        assert sent == [explorer.waiting, explorer.live]
        assert explorer.waiting.value.count("data-node") == 37
        sent.clear()


def test_replaced_pages_are_closed():
    explorer, counts = show.explore(), []
    for _ in range(2):
        explorer.receive("pair.uai", UAI)
        for file in b"1 0 0", b"1 1 1", b"1 0 1", b"1 1 0":
            explorer.receive("pair.evid", file)
            list(visit(explorer))
        turn(explorer, "Stepper")
        explorer.live.controls["evidence"][0].index = 0
        counts.append(len(ipywidgets.widgets.widget._instances))
    assert counts[0] == counts[1]


@pytest.mark.parametrize("name, content", [("edge.gr", b"p tw 2 1\n1 2"), ("pair.uai", UAI)])
def test_the_playground_reads_back_whatever_is_open(name, content, capsys):
    notebook = Path(__file__).parents[2] / "notebooks/playground.ipynb"
    cells = json.loads(notebook.read_text("utf-8"))["cells"]
    sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    (read_back,) = [source for source in sources if "explorer.evidence" in source]
    explorer = show.explore()
    explorer.receive(name, content)
    turn(explorer, "Eliminate by hand")
    explorer.live.click(1)
    exec(read_back, {"ge": ge, "explorer": explorer, "commute": examples.asia()})
    assert "Order: [1]" in capsys.readouterr().out


def test_the_structure_page_tests_independence():
    page = show.explore(examples.asia()).live
    page.click("tub")
    page.act(["action", 1])
    page.click("smoke")
    assert "implies that tub is independent of smoke given {}" in page.figure.text
    page.act(["action", 2])
    page.click("xray")
    assert "An active path is tub, either, lung, smoke." in page.figure.text
    page.click("tub")
    assert page.problem == "tub is X. Choose another X first."
    page.click("lung")
    assert "implies that tub is independent of smoke given {xray, lung}" in page.figure.text


def test_the_stepper_starts_on_a_query_with_steps_and_names_what_it_pruned():
    explorer = show.explore(examples.asia(), page="Stepper")
    assert explorer.node == "dysp" and "or the evidence: xray." in explorer.figure.text
    assert show.explore(examples.asia(), {"dysp": "yes"}, "Stepper").node == "xray"


def test_only_an_impossible_state_reads_as_zero():
    model = ge.BayesianNetwork([ge.conditional("a", ["p", "q", "r"], [0.0022, 0.9978, 0])])
    drawn = unescape(show.explore(model, page="Evidence").live.view.value)
    assert ">0.00220<" in drawn and ">0.998<" in drawn and drawn.count(">0<") == 1


def test_the_orderings_page_gives_the_size_of_the_largest_product():
    assert "takes 32 bytes" in show.explore(nx.path_graph(5), page="Orderings").figure.text
