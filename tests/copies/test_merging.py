"""Matching a student's cells, and merging their copies."""

import json
import re
from copy import deepcopy
from itertools import pairwise

import nbformat
import pytest

from editions import (
    PLACES,
    RELEASED,
    answer_cells,
    answered,
    new_cell,
    original,
    published,
    released,
    text,
    work_in,
)
from graphelim.copies import editions
from graphelim.copies.answers import Original
from graphelim.copies.merging import lacking, merge, restored
from graphelim.copies.notebooks import COLLAPSED, checksum, edition_of
from reading import folds

SET, LESSON = "ps3-elimination", "03-elimination"
OLD = [(name[0], name[2:].removesuffix(".ipynb")) for name in RELEASED]


def merged(name, current, *others, **options):
    others = [("other", other) for other in others]
    outcome = merge(original(name), current and ("current", current), others, **options)
    if outcome.notebook:
        assert nbformat.validator.isvalid(deepcopy(outcome.notebook))
    return outcome


def new_texts(notebook, name):
    issued = [*map(text, published(name)["cells"])]
    remaining = iter(issued)
    assert all(x in remaining for x in map(text, notebook["cells"]) if x in issued)  # in order
    return [x for x in map(text, notebook["cells"]) if x not in issued]


@pytest.mark.parametrize("name", PLACES)
def test_the_record_has_every_published_cell(name):
    missing = {*editions.entries(name, published(name))} - {*editions.RECORD.read_text().split()}
    assert not missing, "Run tools/refresh.py"


@pytest.mark.parametrize("version, name", OLD)
def test_every_answer_of_a_released_copy_follows_its_question(version, name):
    old, new = released(version, name), published(name)
    titles = {each: original(each).title for each in PLACES}
    assert editions.identify(old, titles) == name
    if version != "3" or edition_of(new) > 3:
        assert merged(name, old, update=True).notebook == new
    answers = {key: [f"mine = {key!r}", f"added = {key!r}"] for key in answer_cells(old)}
    outcome = merged(name, answered(old, **answers), update=True)
    kept = {key: answers[key] for key in answer_cells(new) if key in answers}
    assert kept == answers or not (version == "3" and name[0].isdigit())
    assert work_in(outcome.notebook, new) == kept
    assert new_texts(outcome.notebook, name) == [x for texts in kept.values() for x in texts]
    assert ("only in the history" in " ".join(outcome.report)) == (kept != answers)


def test_an_id_that_now_belongs_to_another_exercise_carries_no_answer():
    name = "09-approximation"
    old, new = released(2, name), published(name)
    old = answered(old, damped="damped = 1")
    answer_cells(old)["damped"]["id"] = answer_cells(new)["ess_fraction"]["id"]
    assert work_in(merged(name, old, update=True).notebook, new) == {"damped": ["damped = 1"]}


def test_notes_follow_their_cell_and_a_changed_lesson_cell_is_reported():
    old = released(2, LESSON)
    old["cells"].insert(2, new_cell("my note", "markdown"))
    old["cells"][3]["source"] = "## What we want to compute\n\nI rewrote this."
    outcome = merged(LESSON, old, update=True)
    assert new_texts(outcome.notebook, LESSON) == ["my note"]
    assert text(outcome.notebook["cells"][3]) == "my note"
    assert "only in the history: your changes under “What we want" in outcome.report[0]


@pytest.mark.parametrize(
    "name, passage",
    [
        ("01-representation", "this is ordinary independence"),  # its id went to another cell
        ("01-representation", "must be equal, so they are dependent."),  # the end of a split cell
        ("10-learning", "When your shoes are wet"),  # moved, and its code changed
        ("15-sequences", 'print("Viterbi:"'),  # a function of its cell moved to another part
        ("10-learning", "A simpler alternative to EM"),  # now in an optional section
    ],
)
def test_a_note_follows_a_passage_that_has_moved_and_is_never_folded_away(name, passage):
    old = released(3, name)
    at = next(i for i, cell in enumerate(old["cells"]) if passage in text(cell))
    old["cells"].insert(at + 1, new_cell("my note", "raw"))
    result = nbformat.from_dict(merged(name, old, update=True).notebook).cells
    for cell in result:
        cell.source = text(cell)
    [above] = [a for a, b in pairwise(result) if b.source == "my note"]
    assert passage in above.source
    heading = None
    for cell, is_folded in folds(result):
        heading = heading if is_folded else cell
        assert not (is_folded and cell.cell_type == "raw" and heading.metadata[COLLAPSED])


def test_an_answer_and_working_typed_into_its_question_elsewhere_can_both_be_kept():
    mine, other = answered(published(LESSON), best_test="best_test = 1"), published(LESSON)
    question = next(x for x in other["cells"] if text(x).startswith("### Exercise 3.2"))
    question["source"] = f"{text(question)}\n\nMy working."
    (choice,) = merged(LESSON, mine, other).choices
    assert choice.options[1][0] == "Both"
    result = merged(LESSON, mine, other, chosen={choice.id: 1}).notebook
    assert new_texts(result, LESSON) == [question["source"], "best_test = 1"]
    assert len(result["cells"]) == len(other["cells"])


def test_a_students_own_edit_to_a_lesson_is_not_announced_as_the_new_editions():
    old = released(3, LESSON)
    untouched = original(LESSON).notice(old)
    checks = [x for x in old["cells"] if text(x).startswith("check.")]
    checks[0]["source"] = f"{text(checks[0])}\nprint(1)"
    old["cells"].remove(checks[1])
    assert original(LESSON).notice(old) == untouched


@pytest.mark.parametrize("heading", ["### Exercise 15.6: the number of words", "## Summary"])
def test_lines_typed_into_a_text_that_was_rewritten_become_a_note(heading):
    name = "15-sequences"
    old = released(3, name)
    cell = next(x for x in old["cells"] if heading in text(x))
    note, pictures = "Ask about ![this](attachment:a.png).", {"a.png": {"image/png": "AAAA"}}
    cell |= {"source": f"{text(cell)}\n\n{note}", "attachments": pictures}
    outcome = merged(name, old, update=True)
    assert new_texts(outcome.notebook, name) == [note]
    assert [x["attachments"] for x in outcome.notebook["cells"] if text(x) == note] == [pictures]
    assert "history" not in " ".join(outcome.report)


def test_a_picture_pasted_into_a_sets_question_is_kept():
    old = released(3, SET)
    cell = next(x for x in old["cells"] if x["id"] == "least-cost-question")
    note, pictures = "![mine](attachment:a.png)", {"a.png": {"image/png": "AAAA"}}
    cell |= {"source": f"{text(cell)}\n\n{note}", "attachments": pictures}
    result = merged(SET, old, update=True).notebook
    assert [x["attachments"] for x in result["cells"] if text(x) == note] == [pictures]


def test_a_changed_lesson_cell_moves_between_copies_of_one_edition():
    blank = published(LESSON)
    other = deepcopy(blank)
    other["cells"][2]["source"] = "import math  # changed"
    result = merged(LESSON, answered(blank, best_test="best_test = 1"), other).notebook
    assert new_texts(result, LESSON) == ["import math  # changed", "best_test = 1"]
    assert len(result["cells"]) == len(blank["cells"])
    assert result["cells"][4:50] == blank["cells"][4:50]  # with their pictures


@pytest.mark.parametrize("accident", ["answer", "check", "exercise", "ids", "copy", "repeats"])
def test_an_answer_survives_an_accident_to_the_cells_around_it(accident):
    old = answered(released(2, LESSON), best_test="best_test = 1")
    cells, wanted = old["cells"], ["best_test = 1"]
    at = cells.index(answer_cells(old)["best_test"])
    if accident == "answer":
        cells[at] = new_cell("best_test = 1")
    elif accident == "check":
        del cells[at + 1]
    elif accident == "exercise":
        del cells[at - 1]
    elif accident == "ids":
        for number, cell in enumerate(cells):
            cell["id"] = f"x{number}"
    elif accident == "copy":
        cells.insert(at + 1, cells[at] | {"id": "copy", "source": "best_test = 2"})
        wanted.append("best_test = 2")
    else:
        cells.insert(at, new_cell(text(cells[1]) + "\n"))
        wanted.insert(0, text(cells[1]) + "\n")
    result = merged(LESSON, old, update=True).notebook
    assert new_texts(result, LESSON) == wanted
    texts = [*map(text, result["cells"])]
    assert texts[texts.index(wanted[-1]) + 1] == "check.best_test(best_test)"
    assert "Exercise 3.2: the strongest evidence" not in original(LESSON).unanswered(result)[0]


def test_a_cell_pasted_from_another_set_and_words_typed_in_a_question_are_kept():
    old = released(3, SET)
    cells = old["cells"]
    foreign = answer_cells(published("ps4-treewidth"))["hole"] | {"source": "helper = 1"}
    cells.insert(cells.index(answer_cells(old)["product_sum"]), foreign)
    question = cells[cells.index(answer_cells(old)["the_bug"]) - 1]
    question["source"] = text(question) + "\n\nMy proof."
    result = merged(SET, old, update=True).notebook
    assert new_texts(result, SET) == ["helper = 1", "My proof."]
    unanswered, questions = original(SET).unanswered(result)
    assert (len(unanswered), questions) == (9, 10) and "10. The bug, explained" not in unanswered


def test_a_blank_loses_an_earlier_text_loses_and_two_new_texts_are_a_choice():
    blank = published(SET)
    first = answered(blank, product_sum="first", the_bug="mine")
    current = answered(first, product_sum="second", least_cost="only here")
    other = answered(first, the_bug=["theirs", "added"], which_laws="only there")
    other_proof = answer_cells(other)["which_laws"]
    other_proof["attachments"] = {"a.png": {"image/png": "AAAA"}}
    (choice,) = merged(SET, current, other, history=[first]).choices
    assert choice.title == "10. The bug, explained"
    options = [[*map(text, cells)] for _, cells in choice.options]
    assert options == [["mine"], ["theirs", "added"], ["mine", "added"]]
    for number, proof in enumerate(options):
        result = merged(SET, current, other, history=[first], chosen={choice.id: number}).notebook
        assert work_in(result, blank) == {
            "product_sum": ["second"],
            "least_cost": ["only here"],
            "which_laws": ["only there"],
            "the_bug": proof,
        }
        assert answer_cells(result)["which_laws"]["attachments"] == other_proof["attachments"]
    assert len(merged(SET, current, other).choices) == 2
    assert lacking(original(SET), current, [other]) == [
        "1. One step, in NumPy",
        "3. Min-plus",
        "10. The bug, explained",
    ]


def test_a_result_of_a_replaced_answer_is_not_left_standing():
    current = answered(published(SET), least_cost="kept")
    for cell in current["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "✓"}]
    result = merged(SET, current, answered(published(SET), product_sum="new")).notebook
    cleared = [cell["id"] for cell in result["cells"] if cell.get("outputs") == []]
    tests = [cell["id"] for cell in result["cells"] if "-tests" in cell["id"]]
    assert cleared == ["product-sum", *tests, "graphelim-summary"]


def with_seed(notebook, seed):
    notebook = deepcopy(notebook)
    start = notebook["cells"][1]
    start["source"] = text(start).replace("example term", seed)
    return notebook


def test_an_instructors_seed_is_never_exchanged_without_asking():
    mine = answered(with_seed(published(SET), "spring"), the_bug="proof")
    public = answered(published(SET), least_cost="code")
    for copies, options in [((mine,), {"update": True}), ((public, mine), {})]:
        (choice,) = merged(SET, *copies, **options).choices
        for number, (label, _) in enumerate(choice.options):
            result = merged(SET, *copies, **options, chosen={choice.id: number}).notebook
            assert ("spring" in label) == ("spring" in text(result["cells"][1]))
            assert work_in(result, published(SET))["the_bug"] == ["proof"]


def test_the_notice_names_the_questions_that_changed():
    name = "ps4-treewidth"
    notice = original(name).notice(released(2, name))
    assert "needs seed.txt" in notice and "New: “5. Fill-in that is not needed”" in notice
    assert "Removed: “5. The cheapest order of all”" in notice
    old = published(SET)
    old["cells"][1]["source"] = text(old["cells"][1]).replace('revision="', 'revision="0')
    assert original(SET).notice(old).endswith("No question has changed.")
    test = next(cell for cell in old["cells"] if cell["id"] == "least-cost-tests")
    test["source"] = "assert True"
    assert original(SET).notice(old).endswith("No question has changed.")  # the student's edit
    test["metadata"]["nbgrader"]["checksum"] = checksum(test)
    assert original(SET).notice(old).endswith("Changed: “3. Min-plus”.")
    assert original(SET).notice(answered(published(SET), the_bug="x")) == ""


@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("name", [LESSON, "10-learning"])
def test_a_lessons_proof_is_an_answer(version, name):
    old = released(version, name)
    before, questions = original(name).unanswered(published(name))
    next(cell for cell in old["cells"] if text(cell) == editions.PROOF)["source"] = "My proof."
    result = merged(name, old, update=True).notebook
    blank = [*map(text, published(name)["cells"])]
    assert [*map(text, result["cells"])] == [x.replace(editions.PROOF, "My proof.") for x in blank]
    assert len(before) == questions == len(original(name).unanswered(result)[0]) + 1


@pytest.mark.parametrize("name", PLACES)
def test_a_lesson_has_at_most_one_proof(name):
    assert [*map(text, published(name)["cells"])].count(editions.PROOF) <= 1


def test_what_is_typed_into_read_only_cells_is_kept_or_named():
    old = released(2, SET)
    cells = {cell["metadata"]["nbgrader"]["grade_id"]: cell for cell in old["cells"]}
    cells["start"]["source"] = "import heapq\n" + text(cells["start"])
    cells["the_bug_question"]["source"] = text(cells["the_bug_question"]) + "\n\nMy proof."
    cells["least_cost_tests"]["source"] = text(cells["least_cost_tests"]) + "\nprint(1)"
    outcome = merged(SET, old, update=True)
    assert new_texts(outcome.notebook, SET) == ["import heapq", "My proof."]
    assert outcome.report == ["Changes to read-only cells are only in the history: “3. Min-plus”."]
    cells["start"]["source"] += "\nfrom math import pi\nx = 1"
    outcome = merged(SET, old, update=True)
    assert new_texts(outcome.notebook, SET)[0].startswith("import heapq\n")
    assert "import pi" in new_texts(outcome.notebook, SET)[0] and "at the top" in outcome.report[0]


def test_a_copy_with_no_metadata_and_new_ids_gives_only_its_answers():
    other = answered(published(SET), least_cost="code", the_bug="proof")
    for number, cell in enumerate(other["cells"]):
        cell["id"], cell["metadata"] = f"x{number}", {}
    result = merged(SET, published(SET), other).notebook
    assert work_in(result, published(SET)) == {"least_cost": ["code"], "the_bug": ["proof"]}
    assert len(result["cells"]) == len(other["cells"])


def test_cells_that_were_added_on_two_computers_can_both_be_kept():
    stub = text(answer_cells(published(SET))["least_cost"])
    copies = [answered(published(SET), least_cost=x) for x in ([stub, "added 1"], ["x", "added 2"])]
    (choice,) = merged(SET, *copies).choices
    assert choice.options[1][0] == "Both"  # the first copy has only a note
    result = merged(SET, *copies, chosen={choice.id: 1}).notebook
    assert work_in(result, published(SET)) == {"least_cost": ["x", "added 2", "added 1"]}


def offered(*copies):
    choices = merged(SET, *copies).choices
    return {label: [*map(text, cells)] for x in choices for label, cells in x.options}


@pytest.mark.parametrize("revised", ["added, in other words", "added first. And more"])
def test_both_keeps_one_version_of_a_note_that_was_revised_after_a_merge(revised):
    there = answered(published(SET), least_cost=["x", "added first"])
    here = deepcopy(merged(SET, published(SET), there).notebook)
    note = next(x for x in here["cells"] if text(x) == "added first")
    note["source"] = revised
    if revised.startswith("added first"):
        note["id"] = "replaced-by-an-editor"
    there["cells"].insert(
        there["cells"].index(answer_cells(there)["least_cost"]) + 2, new_cell("new")
    )
    assert [*offered(here, there).values()] == [
        ["x", revised],
        ["x", "added first", "new"],
        ["x", revised, "new"],
    ]


@pytest.mark.parametrize("name", [SET, LESSON])
def test_a_cell_that_was_moved_and_revised_ends_in_the_one_place_that_is_chosen(name):
    here, there, note = published(name), published(name), new_cell("first", "raw")
    here["cells"].insert(3, note)
    there["cells"].insert(20, note | {"source": "revised"})
    (choice,) = merged(name, here, there).choices
    for number, copy in enumerate([here, there]):
        result = merged(name, here, there, chosen={choice.id: number}).notebook
        assert [*map(text, result["cells"])] == [*map(text, copy["cells"])]
    assert merged(name, there, here, history=[here]).notebook["cells"] == there["cells"]


def test_a_note_stays_in_its_section_when_a_heading_is_added_to_the_passage_above_it():
    mine, later = published(LESSON), published(LESSON)
    later["metadata"]["graphelim"]["edition"] += 1
    at = next(
        i for i, x in enumerate(mine["cells"]) if re.match("## (?!Opt).*\n[^#]{200}", text(x))
    )
    mine["cells"].insert(at + 1, new_cell("my note", "raw"))
    heading, _, passage = text(later["cells"][at]).partition("\n")
    later["cells"][at : at + 1] = [
        new_cell(source, "markdown") for source in (heading, f"{passage}\n\n## Another section")
    ]
    cells = merge(Original(LESSON, later), ("current", mine), update=True).notebook["cells"]
    assert [*map(text, cells[at : at + 2])] == [heading, "my note"]


def test_a_duplicate_that_has_replaced_its_answer_elsewhere_is_not_kept_beside_it():
    here = answered(published(LESSON), best_test="best_test = 1")
    there, first = deepcopy(here), answer_cells(here)["best_test"]
    at = here["cells"].index(first)
    here["cells"].insert(at + 1, first | {"id": "a1b2c3d4", "source": "best_test = 2"})
    there["cells"][at] = first | {"id": "a1b2c3d4", "source": "best_test = 3"}
    (choice,) = merged(LESSON, here, there).choices
    options = [[*map(text, cells)] for _, cells in choice.options]
    assert options == [["best_test = 1", "best_test = 2"], ["best_test = 3"]]


def test_two_cells_of_one_answer_are_chosen_separately():
    here = answered(published(SET), least_cost=["old", "added, old"])
    there = deepcopy(here)
    at = here["cells"].index(answer_cells(here)["least_cost"])
    here["cells"][at]["source"], there["cells"][at + 1]["source"] = "new", "added, new"
    first, second = merged(SET, here, there).choices
    result = merged(SET, here, there, chosen={first.id: 0, second.id: 1}).notebook
    assert work_in(result, published(SET)) == {"least_cost": ["new", "added, new"]}


def test_a_note_below_a_blank_proof_never_replaces_a_written_one():
    here, there = answered(published(SET), which_laws="proof"), published(SET)
    at = there["cells"].index(answer_cells(there)["which_laws"])
    there["cells"].insert(at + 1, new_cell("note", "markdown"))
    assert [*offered(here, there).values()] == [["proof"], ["proof", "note"]]


@pytest.mark.parametrize(
    "key, draft",
    [("least_cost", "def least_cost(x): return 1"), ("which_laws", "It uses two laws.")],
)
def test_a_draft_that_was_moved_into_the_answers_cell_follows(key, draft):
    here, there = published(SET), answered(published(SET), **{key: draft})
    cell = answer_cells(here)[key]
    here["cells"].insert(here["cells"].index(cell) + 1, added := new_cell(draft, cell["cell_type"]))
    for copies in (here, there), (there, here):
        assert [*map(text, merged(SET, *copies).notebook["cells"])] == [*map(text, there["cells"])]
    added["source"] = f"{draft} + 1"
    assert [*offered(there, here).values()] == [[draft], [added["source"]]]


def test_notes_beside_a_blank_are_never_offered_in_place_of_an_answer():
    stub = text(answer_cells(published(SET))["least_cost"])
    notes = answered(published(SET), least_cost=[stub, "added"])
    assert [*offered(answered(published(SET), least_cost="x"), notes).values()] == [
        ["x"],
        ["x", "added"],
    ]
    result = merged(SET, notes, answered(published(SET), least_cost=["x", "added"])).notebook
    assert work_in(result, published(SET)) == {"least_cost": ["x", "added"]}


def test_a_correction_that_the_installation_lacks_is_neither_undone_nor_mixed():
    old = answered(published(SET), the_bug="withdrawn")
    new = with_seed(published(SET), "example term")
    new["cells"][1]["source"] = text(new["cells"][1]).replace('revision="', 'revision="0')
    new["cells"] = [c for c in new["cells"] if not c["id"].startswith("the-bug")]
    new["metadata"]["graphelim"]["released"] = "9999"
    outcome = merged(SET, old, new)
    assert outcome.notebook == new and "only in the history" in outcome.report[0]


def test_a_new_edition_keeps_a_proof_and_a_change_to_a_cell_that_it_leaves_alone():
    mine, later = published(LESSON), published(LESSON)
    plain = [i for i, c in enumerate(mine["cells"]) if "\n" in text(c) and not c["metadata"]]
    kept, rewritten = [i for i in plain if mine["cells"][i]["cell_type"] == "code"][1:3]
    proof = [*map(text, mine["cells"])].index(editions.PROOF)
    for i in kept, rewritten, proof:
        mine["cells"][i]["source"] = f"mine = {i}"
    later["metadata"]["graphelim"]["edition"] += 1
    later["cells"][rewritten]["source"] = "corrected = True"
    for number, cell in enumerate(later["cells"]):
        cell["id"] = f"cell-{number + 1:02}"
    outcome = merge(Original(LESSON, later), ("current", mine), update=True)
    found = [text(outcome.notebook["cells"][i]) for i in (kept, rewritten, proof)]
    assert found == [f"mine = {kept}", "corrected = True", f"mine = {proof}"]
    assert "only in the history" in outcome.report[-1]


@pytest.mark.parametrize("name", [SET, LESSON])
def test_a_stub_with_only_comments_or_imports_added_is_unanswered(name):
    blank = published(name)
    stubs = {k: text(c) for k, c in answer_cells(blank).items() if c["cell_type"] == "code"}
    titles, count = original(name).unanswered(blank)
    for change in "# todo\n{}", "{}  # later", "import math\n{}\n    pass", "# {!r}":
        mine = answered(blank, **{key: change.format(stub) for key, stub in stubs.items()})
        assert original(name).unanswered(mine) == (titles, count)
    mine = answered(blank, **{key: f"x = 1\n{stub}" for key, stub in stubs.items()})
    assert len(original(name).unanswered(mine)[0]) == count - len(stubs)


def test_added_cells_keep_their_places_among_a_questions_tests():
    name = "ps1-representation"
    mine = answered(published(name), witness="first")
    keys = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in mine["cells"]]
    for key in "witness_tests_b", "witness_tests", "witness", "witness_question":
        mine["cells"].insert(keys.index(key) + 1, new_cell(f"below = {key!r}"))
    answer_cells(mine)["witness"].update(cell_type="raw")
    other = answered(published(name), equivalent="e")
    cells = merged(name, other, mine).notebook["cells"]
    expected = answered(mine, equivalent="e")["cells"]
    assert [(c["cell_type"], text(c)) for c in cells] == [
        (c["cell_type"], text(c)) for c in expected
    ]


def test_both_is_written_as_it_was_shown():
    copies = []
    key = next(iter(answer_cells(published(SET))))
    for number in range(2):
        copies.append(copy := answered(published(SET), **{key: "same"}))
        copy["cells"].insert(
            copy["cells"].index(answer_cells(copy)[key]), new_cell(f"x = {number}")
        )
    (choice,) = merged(SET, *copies).choices
    outcome = merged(SET, *copies, chosen={choice.id: 2})
    shown = [*map(text, choice.options[2][1])]
    assert shown == new_texts(outcome.notebook, SET) == ["x = 0", "x = 1", "same"]


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_proof_is_found_without_the_cells_ids(version):
    mine = published(LESSON) if version > 2 else released(version, LESSON)
    mine["metadata"]["graphelim"] = {"edition": version}
    for number, cell in enumerate(mine["cells"]):
        cell.update(id=str(number), source=text(cell).replace(editions.PROOF, "My proof."))
    later = published(LESSON)
    later["metadata"]["graphelim"]["edition"] = 5
    cells = merge(Original(LESSON, later), ("current", mine), update=True).notebook["cells"]
    assert [*map(text, cells)] == [
        text(cell).replace(editions.PROOF, "My proof.") for cell in later["cells"]
    ]


def test_a_copy_that_is_later_than_the_installation_keeps_its_questions():
    key = next(iter(answer_cells(published(SET))))
    later = json.loads(json.dumps(published(SET)).replace(key, "replaced"))
    revision = later["metadata"]["graphelim"]["revision"]
    later = json.loads(json.dumps(later).replace(revision, "00000000"))
    later["metadata"]["graphelim"]["released"] = "9999"
    mine = answered(later, replaced="new")
    assert not original(SET).notice(mine)
    for outcome in merged(SET, mine, update=True), merged(SET, published(SET), mine):
        assert outcome.notebook["cells"] == mine["cells"]
    assert "revised" in Original(SET, later).notice(published(SET))


def test_line_ends_from_windows_are_not_the_students_changes():
    mine = published(SET)
    for cell in mine["cells"]:
        cell["source"] = text(cell).replace("\n", "\r\n")
    answers = original(SET).answers(mine).values()
    assert not any(x.written or x.is_altered for answer in answers for _, x in answer.cells)


def test_going_back_to_an_earlier_answer_reaches_the_other_computer():
    first, second = (answered(published(SET), least_cost=x) for x in ("first", "second"))
    assert not merged(SET, second, first, history=[first]).choices
    (choice,) = merged(SET, first, second).choices
    taken = merged(SET, first, second, chosen={choice.id: 1}).notebook
    for back in (
        answered(taken, least_cost="first"),
        restored(original(SET), second, first, "least_cost"),
    ):
        assert len(merged(SET, second, back, history=[first]).choices) == 1


def test_damage_to_another_copy_does_not_reach_an_untouched_one():
    for damage in lambda cells: cells.pop(-3), lambda cells: cells[1].update(source="import os"):
        other = answered(published(SET), least_cost="mine")
        damage(other["cells"])
        found = [*map(text, merged(SET, published(SET), other).notebook["cells"])]
        expected = answered(published(SET), least_cost="mine")["cells"]
        assert [x for x in found if x != "import os"] == [*map(text, expected)]


def test_a_lesson_that_has_lost_its_stamp_keeps_a_change_to_a_cell():
    mine = published(LESSON) | {"metadata": {}}
    cell = next(c for c in mine["cells"][5:] if c["cell_type"] == "code" and not c["metadata"])
    cell["source"] = "mine = 1"
    cells = merged(LESSON, mine, update=True).notebook["cells"]
    assert [*map(text, cells)] == [*map(text, mine["cells"])]


def test_a_later_file_that_undoes_an_answer_from_there_is_not_taken_for_an_old_one():
    def saved(day, answer):
        notebook = answered(published(SET), least_cost=answer)
        notebook["metadata"]["graphelim"]["saved"] = f"2027-01-0{day}"
        return notebook

    history = [saved(1, "first"), saved(3, "second")]
    (choice,) = merged(SET, *history).choices
    for number, other in (0, "second"), (1, "first"):
        current = merged(SET, *history, chosen={choice.id: number}).notebook
        asked = [merged(SET, current, saved(day, other), history=history).choices for day in (2, 4)]
        assert [*map(len, asked)] == [0, number]


def test_a_lesson_with_two_proof_cells_is_refused():
    lesson = published(LESSON)
    lesson["cells"].append(new_cell(editions.PROOF, "markdown"))
    with pytest.raises(ValueError, match="word the new one differently"):
        [*editions.entries(LESSON, lesson)]


def test_a_change_to_the_starter_code_alone_is_named():
    later = published(SET)
    later["cells"][1]["source"] = text(later["cells"][1]).replace('revision="', 'revision="0')
    stub = answer_cells(later)["least_cost"]
    stub["source"] = f"# A hint.\n{text(stub)}"
    stub["metadata"]["nbgrader"]["checksum"] = checksum(stub)
    mine = answered(published(SET), least_cost="mine", product_sum="mine")
    title = original(SET).blank["least_cost"].title
    assert Original(SET, later).notice(mine).endswith(f"Changed: “{title}”.")


def test_an_answer_of_any_form_is_found_when_its_check_is_deleted():
    mine = answered(released(2, LESSON), best_test="best_test, p = 'dysp', 0.3")
    mine["cells"] = [cell for cell in mine["cells"] if "check.best_test" not in text(cell)]
    found = work_in(merged(LESSON, mine, update=True).notebook, published(LESSON))
    assert found == {"best_test": ["best_test, p = 'dysp', 0.3"]}
