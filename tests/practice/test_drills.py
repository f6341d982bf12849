"""The drills on graphs and elimination, each on 201 problems, against networkx and enumeration."""

import math
import random
import re
import runpy
import subprocess
import sys
from functools import cache
from itertools import combinations, islice, product

import networkx as nx
import pytest

import graphelim as ge
from graphelim import display as show
from graphelim.drawing.document import to_latex
from graphelim.practice import DRILLS, LEVELS, messages, problem
from helpers import ROOT

CASES = list(product(LEVELS, range(67)))


def problems(drill):
    return (problem(drill, *case) for case in CASES)


def accepts_only(step, right, candidates):
    assert step.judge(right) == step.judge(step.answer) == ""
    for x in candidates:
        assert step.judge(set(right) ^ {x})


def eliminated(graph, order):
    """Each step's neighbours and fill-in."""
    graph = graph.copy()
    for v in order:
        around = sorted(graph[v])
        added = [edge for edge in combinations(around, 2) if not graph.has_edge(*edge)]
        graph.add_edges_from(added)
        graph.remove_node(v)
        yield around, added


def test_separation():
    for each in problems("separation"):
        dag, (first, second) = each.graph, each.steps
        x, seen = first.marks["query"], set(first.marks["evidence"])
        right = [v for v in set(dag) - seen - {x} if nx.is_d_separator(dag, x, v, seen)]
        assert right
        accepts_only(first, right, dag)
        accepts_only(second, list(nx.moral_graph(dag)[second.marks["query"]]), dag)
        assert ("has the observed descendant" in first.reason) or len(dag) < 9


def test_moralization():
    for each in problems("moralization"):
        added = nx.moral_graph(each.graph).edges - each.graph.to_undirected().edges
        right = [tuple(sorted(edge)) for edge in added]
        accepts_only(each.steps[0], right, combinations(each.graph, 2))


def test_fill_in():
    for each in problems("fill-in"):
        order = each.task.removeprefix("Eliminate ").split(", ")[: len(each.graph)]
        truth = list(eliminated(each.graph, order))
        for step, (_, added) in zip(each.steps[:-1], truth):
            accepts_only(step, added, islice(combinations(each.graph, 2), 8))
        width = max(len(around) for around, _ in truth)
        assert [w for w in range(9) if not each.steps[-1].judge([str(w)])] == [width]


def has_order_within(graph, width):
    @cache
    def search(left):
        return len(left) <= width + 1 or any(
            len(around) <= width
            and search(
                frozenset(
                    (u, (n | around) - {u, v} if u in around else n) for u, n in left if u != v
                )
            )
            for v, around in left
        )

    return search(frozenset((v, frozenset(graph[v])) for v in graph))


def test_a_good_order():
    rng, verdicts = random.Random(0), set()
    for each in problems("order"):
        graph, [step] = each.graph, each.steps
        best = max(len(around) for around, _ in eliminated(graph, step.answer))
        assert not step.judge(step.answer) and not has_order_within(graph, best - 1)
        assert step.judge(step.answer[:-1])
        for _ in range(2):
            order = rng.sample(list(graph), len(graph))
            optimal = max(len(around) for around, _ in eliminated(graph, order)) == best
            assert (not step.judge(order)) == optimal
            verdicts.add(optimal)
    assert verdicts == {True, False}


def test_junction_tree():
    rng, others = random.Random(0), 0
    for each in problems("junction-tree"):
        cliques, [step] = list(each.graph), each.steps
        weighted = nx.Graph((a, b, {"weight": len(a & b)}) for a, b in combinations(cliques, 2))
        best = nx.maximum_spanning_tree(weighted)
        assert not step.judge(list(best.edges)) and not step.judge(step.answer)
        others += best.edges != nx.Graph(step.answer).edges
        assert step.judge(step.answer[1:]) and "cycle" in step.judge(list(weighted.edges))
        tree = nx.from_prufer_sequence([rng.randrange(len(cliques)) for _ in cliques[2:]])
        edges = [(cliques[i], cliques[j]) for i, j in tree.edges]
        valid = sum(len(a & b) for a, b in edges) == best.size("weight")
        assert ("breaks running intersection" in step.judge(edges)) != valid
    assert others


@pytest.mark.parametrize("drill, combine", [("elimination", sum), ("most-probable", max)])
def test_messages_by_enumeration(drill, combine, monkeypatch):
    runs = []
    monkeypatch.setattr(
        messages, "trace", lambda *a, **k: runs.append(ge.trace(*a, **k)) or runs[-1]
    )
    for each in problems(drill):
        run = runs[-1]

        def weights(factors, variables, at, run=run):
            every = product((0, 1), repeat=len(variables))
            states = [run.evidence | at | dict(zip(variables, x)) for x in every]
            return [math.prod(f[x] for f in factors) for x in states]

        typed, order = [s for s in each.steps if s.kind == "numbers"], run.plan.order
        for i, step in enumerate(typed[:-1]):
            gone = nx.node_connected_component(
                nx.Graph(
                    ge.moralize(each.graph) if each.graph.is_directed() else each.graph
                ).subgraph(order[: i + 1]),
                order[i],
            )
            factors = [f for f in run.model.factors if gone & set(f.variables)]
            cells = [[x.split("=") for x in cell.split(", ") if "=" in x] for cell in step.cells]
            right = [combine(weights(factors, [*gone], {v: int(s) for v, s in c})) for c in cells]
            assert not step.judge([f"{x:.6g}" for x in right])
            fault = step.judge([f"{x:.6f}" for x in [*right[:-1], 1.02 * right[-1]]])
            assert fault.cells == [len(right) - 1]
            assert [v for v, _ in cells[0]] == sorted(v for v, _ in cells[0])
        for step in (s for s in each.steps if s.kind == "options"):
            [v] = step.marks["current"]
            right = [f for f, table in zip(step.options, step.tables) if v in table.title[-1]]
            accepts_only(step, right, step.options)
        if drill == "elimination":
            [query] = run.posterior.variables
            a, b = (sum(weights(run.model.factors, order, {query: s})) for s in (0, 1))
            assert not typed[-1].judge(f"{a:.9f}/{a + b:.9f} {b / (a + b):.3g}".split())
            assert typed[-1].judge(f"{a / (a + b) + 0.01:.4f} {b / (a + b):.4f}".split())
        else:
            scores = weights(run.model.factors, typed[-1].cells, {})
            for states, score in zip(product("01", repeat=len(order)), scores):
                assert (not typed[-1].judge(states)) == math.isclose(score, max(scores))


@pytest.mark.parametrize("arguments", [("sep",), ("order", 4), ("order", 1, "x"), ("order", 1, -1)])
def test_a_problem_that_does_not_exist_is_refused(arguments):
    with pytest.raises(ge.GraphElimError):
        show.drill(*arguments)


@pytest.mark.parametrize(
    "drill, edges",
    [
        ("separation", "AG BF CE CG EB FD GD GF"),
        ("moralization", "AG BD BE CG ED FA GB GD"),
        ("fill-in", "AF AG BD BE BF BH CF CG CH DE DH"),
        ("order", "AB AF AH AJ BC BD BH CE DH EF FJ GH GJ"),
        ("elimination", "AC BC CD"),
        ("most-probable", "AB BC BD"),
    ],
)
def test_a_released_problem_keeps_its_number(drill, edges):
    assert sorted(map("".join, problem(drill, 2, 5).graph.edges)) == edges.split()


@pytest.mark.parametrize("drill", DRILLS)
def test_a_problem_stands_on_paper(drill):
    for level in LEVELS:
        each = problem(drill, level, 3)
        text = to_latex([*each.question(), *each.solution()], graphs=False)
        assert not re.search(r"U\+|\\_|[Cc]lick|[Tt]ype|\bnan\b", text)
        for step in each.steps:
            said = [
                step.prompt,
                step.reason,
                *step.cells,
                step.judge([]).more if step.options else "",
            ]
            assert "_" not in " ".join(said)


def test_a_sheet_keeps_the_problems_numbers_for_the_solutions():
    sheets = runpy.run_path(ROOT / "tools/exam.py")["sheets"]
    first, second = islice(sheets("spring", [("order", 1)]), 2)
    assert first == next(sheets("spring", [("order", 1)])) != second
    for words in "problem", "treewidth is":
        assert words in first[1] and words not in first[0]


@pytest.mark.tex
def test_a_sheet_of_every_drill_compiles(tmp_path):
    options = ["--seed=s", "--variants=1", "--drills", *(f"{drill}:3" for drill in DRILLS)]
    subprocess.run([sys.executable, ROOT / "tools/exam.py", tmp_path, *options], check=True)
    for part in "question", "solution":
        subprocess.run(["pdflatex", "-halt-on-error", f"{part}-1.tex"], cwd=tmp_path, check=True)
        assert "Overfull" not in (tmp_path / f"{part}-1.log").read_text("latin-1")
