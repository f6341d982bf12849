"""`graphelim teach quiz`: fair variants, a key that fits them, and reruns that lose nothing."""

import html
import os
import re
import shutil
import subprocess
import sys
from itertools import combinations, islice, pairwise, product
from math import prod

import networkx as nx
import pytest

from graphelim import practice
from graphelim.papers.questions import Question
from graphelim.papers.quiz import DEFAULT_DRILLS
from graphelim.papers.variants import deal, students_of
from helpers import ROOT

SET = "ps4-treewidth"
QUICK = "ps4 --drills moralization:2"


def read(folder, file):
    return (folder / f"{file}.html").read_text("utf-8")


def papers(folder):
    """The pages of each paper, by its name and variant number."""
    found = {}
    for page in re.findall(r'<section class="page">.*?</section>', read(folder, "quiz")):
        name = html.unescape("".join(re.findall("<bdi>(.*?)</bdi>", page)))
        found.setdefault((name, re.search(r"Variant (\d+)", page)[1]), []).append(page)
    return found


def key_rows(folder):
    rows = re.findall(r"<tr><td><b>(\d+)</b>.*?</td>(.*?)</tr>", read(folder, "key"))
    return {number: re.sub("<.*?>", "", cells) for number, cells in rows}


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def problems(drill, level, count):
    dealt = deal("seed", [Question(drill, level)], students_of([""] * count), {})
    return [variant.problems[0] for variant in dealt.values()]


def test_every_set_has_the_drills_that_the_manual_lists():
    page = (ROOT / "docs/paper.md").read_text("utf-8")
    listed = dict(re.findall(r"(?m)^\| `(ps\d+-[\w-]+)` \| `(.*?)` \|", page))
    assert listed == DEFAULT_DRILLS
    assert {path.name for path in ROOT.glob("teaching/source/ps*")} == {*listed}


def test_only_the_key_names_the_problems(home, quiz):
    quiz("ps4 --variants 2")
    assert {number for _, number in papers(home / SET)} == {*key_rows(home / SET)}
    sources = re.findall(r"level \d, problem (\d+)", read(home / SET, "key"))
    assert len(sources) == 4
    assert not any(words in read(home / SET, "quiz") for words in [*sources, "level 2"])


def test_a_paper_of_three_pages_gets_a_fourth(home, quiz):
    quiz("ps4 --variants 2 --drills elimination:1 elimination:1 elimination:1")
    assert [len(pages) for pages in papers(home / SET).values()] == [4, 4]


def test_the_key_answers_the_graph_that_is_on_the_paper(home, quiz):
    quiz(f"{QUICK} --variants 8")
    for (_, number), pages in papers(home / SET).items():
        edges = set(re.findall(r"(\w)→(\w)", pages[0]))
        couples = {(u, v) for (u, c), (v, d) in product(edges, edges) if c == d and u < v}
        added = couples - edges - {edge[::-1] for edge in edges}
        assert added and set(re.findall(r"(\w)–(\w)", key_rows(home / SET)[number])) == added


def test_the_key_has_the_posterior_of_the_tables_on_the_paper(home, quiz):
    quiz("ps4 --variants 3 --drills elimination:2")
    for (_, number), (page, _) in papers(home / SET).items():
        query, seen, state = re.search(r"Find p\((\w) \| (\w)=(\d)\)", page).groups()
        entries = []  # each with the states for which it holds
        for label in re.findall(r'aria-label="((?:p\(|ψ).*?)"', page):
            header, *rows = (line.split(" | ") for line in label.split(". ")[1:])
            for row in rows:
                at = {(v, x) for v, x in zip(header, row) if "=" not in v}
                entries += [
                    (at | {(*v.split("="),)}, float(x)) for v, x in zip(header, row) if "=" in v
                ]
        weights = {"0": 0, "1": 0}
        for states in product("01", repeat=4):
            if (at := dict(zip("ABCD", states)))[seen] == state:
                weights[at[query]] += prod(x for where, x in entries if where <= at.items())
        last = key_rows(home / SET)[number].split()[-1]
        assert float(last) == pytest.approx(weights["1"] / sum(weights.values()), rel=5e-4)


def test_variants_have_the_same_work():
    def fill_in(problem):
        graph, added = problem.graph.copy(), 0
        for v in re.findall(r"\b[A-Z]\b", problem.task):
            added += sum(not graph.has_edge(*pair) for pair in combinations(graph[v], 2))
            graph.add_edges_from([*combinations(graph[v], 2)])
            graph.remove_node(v)
        return len(problem.graph), len(problem.graph.edges), added

    def arithmetic(problem):
        reasons = "".join(str(step.reason) for step in problem.steps)
        return len(problem.steps), reasons.count("×"), reasons.count("+")

    def width(problem):
        return re.search(r"treewidth is (\d)", problem.steps[0].reason)[1]

    for drill, work in ("fill-in", fill_in), ("elimination", arithmetic), ("order", width):
        assert len({work(practice.problem(drill, 2, number)) for number in range(12)}) > 1
        assert len({work(problem) for problem in problems(drill, 2, 12)}) == 1


def test_nobody_shares_an_answer_while_there_are_enough():
    edges = [tuple(problem.steps[0].answer) for problem in problems("moralization", 1, 16)]
    assert len(set(edges[:10])) == 10  # each adds one of the ten edges on five nodes
    assert all(left != right for left, right in pairwise(edges))


def test_neighbours_in_the_list_share_no_step():
    for left, right in pairwise(problems("separation", 1, 30)):
        assert all(a.answer != b.answer for a, b in zip(left.steps, right.steps))


def test_a_changed_list_changes_no_other_paper_and_the_key_keeps_everyone(home, quiz):
    names = [f"Student {i}" for i in range(12)]
    command = "ps4 --drills moralization:1"  # it has few answers, so students compete for them
    quiz(command, names)
    before, key = papers(home / SET), key_rows(home / SET)
    said = quiz(command, ["Late Arrival", *names[:0:-1]])
    assert "as before: 11. New: 1. Only in the key: 1." in said
    after = papers(home / SET)
    assert [who[0] for who in before if after.get(who) != before[who]] == ["Student 0"]
    assert key.items() < key_rows(home / SET).items()


def test_the_secret_alone_gives_the_same_files_in_another_process_without_nbgrader(home, quiz):
    drills = "junction-tree:1 order:1"  # their answers come from sets
    quiz(f"ps4 --drills {drills}", ["A", "B"])
    before = files(home / SET)
    shutil.rmtree(home / SET)
    code = "import sys; sys.modules['nbgrader'] = None; from graphelim.cli import main; main()"
    words = f"teach quiz ps4 --names class.txt --drills {drills}".split()
    env = os.environ | {"PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", code, *words], check=True, env=env)
    assert files(home / SET) == before


def test_namesakes_sets_labels_and_secrets_give_other_papers(home, quiz):
    names = ["<b>Li & Wei</b>"] * 2
    assert "several lines" in quiz(QUICK, names)
    quiz(f"{QUICK} --label make-up", names)
    quiz(QUICK.replace("ps4", "ps5"), names)
    for _ in range(2):
        (home / "secret.txt").unlink()
        quiz(f"{QUICK} --replace", names)
    keys = [path.parent for path in home.rglob("key.html")]
    assert len({n for key in keys for n in re.findall(r"problem (\d{9})", read(key, "key"))}) == 10
    assert [name for name, _ in papers(home / SET)] == names
    assert "<b>Li" not in read(home / SET, "quiz") + read(home / SET, "key")


@pytest.mark.parametrize("change", ["drills", "secret", "lost secret", "record", "version"])
def test_a_key_is_replaced_only_on_request_and_is_then_kept(home, quiz, monkeypatch, change):
    quiz(QUICK, ["A"])
    command = QUICK.replace(":2", ":1") if change == "drills" else QUICK
    if "secret" in change:
        (home / "secret.txt").unlink()
    if change == "secret":
        quiz(f"{QUICK} --label other", ["A"])
    if change == "record":
        (home / SET / "variants.json").write_text("[]")
    if change == "version":
        drill = practice.DRILLS["moralization"]
        monkeypatch.setitem(
            practice.DRILLS, "moralization", lambda r, n: drill(r, n) and drill(r, n)
        )
    before = files(home / SET)
    assert "may have been printed" in quiz(command, ["A"], status=1)
    assert files(home / SET) == before
    quiz(f"{command} --replace", ["A"])
    assert files(home / "replaced" / f"{SET}-1") == before != files(home / SET)


def test_replacing_a_quiz_by_the_same_one_is_refused(home, quiz):
    quiz(QUICK, ["A"])
    assert "add --label" in quiz(f"{QUICK} --replace", ["A"], status=1)


def test_a_variant_number_means_the_same_problems_even_without_the_record():
    names, question = [*map(str, range(25))], [Question("moralization", 1)]
    first, second = (deal("seed", question, students_of(x), {}) for x in (names, names[::-1]))
    same = [
        (first[s].number == second[s].number, first[s].sources == second[s].sources) for s in first
    ]
    assert {sources for number, sources in same if number} == {True} and (False, False) in same


@pytest.mark.parametrize("level", [1, 2, 3])
def test_a_junction_tree_on_a_paper_is_the_only_one(level):
    for problem in problems("junction-tree", level, 4):
        graph = nx.Graph()
        graph.add_weighted_edges_from((a, b, len(a & b)) for a, b in combinations(problem.graph, 2))
        first, second = islice(nx.SpanningTreeIterator(graph, minimum=False), 2)
        assert first.size("weight") > second.size("weight")


def test_an_assignment_on_a_paper_is_the_only_most_probable_one():
    for problem in problems("most-probable", 1, 12):
        judge = problem.steps[-1].judge
        assert sum(not judge([*states]) for states in product("01", repeat=3)) == 1


def test_the_variants_of_fill_in_have_one_width():
    assert len({problem.steps[-1].answer[0] for problem in problems("fill-in", 3, 12)}) == 1


def test_a_name_that_a_spreadsheet_quoted_is_the_same_student(home, quiz):
    quiz(QUICK, ["Li, Wei"])
    assert "New: 0" in quiz(QUICK, ['"Li, Wei"'])


def test_a_damaged_secret_is_refused_and_left_alone(home, quiz):
    shutil.rmtree(home)
    quiz(QUICK, ["A"])
    secret = home / "secret.txt"
    good = secret.read_bytes()
    for bad in b"", good[:40], b"x" + good[1:], b"\xff\xfe":
        secret.write_bytes(bad)
        assert "empty or damaged" in quiz(f"{QUICK} --replace", ["A"], status=1)
        assert secret.read_bytes() == bad
    secret.write_bytes(b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n"))
    assert "as before: 1" in quiz(QUICK, ["A"])


def test_git_ignores_all_that_a_quiz_writes(home, quiz):
    shutil.rmtree(home)
    quiz(QUICK, ["A"])
    subprocess.run(["git", "init", "-q"], check=True)
    seen = subprocess.check_output(["git", "status", "--porcelain", "-uall"], text=True)
    assert "nbgrader_config.py" in seen and "quizzes" not in seen


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ps12 --variants 1", "There is no set"),
        ("project --variants 1", "one set at a time"),
        ("project-1 --variants 1", "--drills"),
        ("ps4 --variants 0", "from 1 to 1,000"),
        ("ps4 --variants 1 --label ../x", "A label has"),
        ("ps4 --names nowhere.txt", "nowhere.txt"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_written(home, quiz, arguments, cause):
    assert cause in quiz(arguments, status=1)
    assert [*files(home)] == ["secret.txt"]
