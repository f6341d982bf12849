"""The drills with numbers, solved in exact fractions from nothing but the printed question."""

import math
import re
from fractions import Fraction
from itertools import product

import pytest

from graphelim.drawing.document import TablePanel
from graphelim.drawing.shapes import plain
from graphelim.practice import LEVELS, problem


def problems(drill):
    for level in LEVELS:
        for number in range(15):
            each = problem(drill, level, number)
            blocks = each.question()
            assert all(any(s.prompt in x for x in blocks if isinstance(x, str)) for s in each.steps)
            panels = [x for row in blocks if isinstance(row, list) for x in row]
            yield level, each, {plain(x.title): x for x in panels if isinstance(x, TablePanel)}


def states_in(text):
    return {v: int(x) for v, x in re.findall(r"(\w+)=(\d)", text)}


def matrix(panel):
    return [[Fraction(x) for x in row[panel.labels :]] for row in panel.rows]


def cpt_row(panel, at):
    wanted = [str(at[v]) for v in panel.header[: panel.labels]]
    return matrix(panel)[[row[: panel.labels] for row in panel.rows].index(wanted)]


def cpts_in(tables):
    return {re.match(r"p\((\w+)", x)[1]: panel for x, panel in tables.items() if x[:2] == "p("}


def chance(cpts, event):
    """By enumeration of the joint distribution."""
    ranges = ([event[v]] if v in event else range(len(matrix(x)[0])) for v, x in cpts.items())
    every = (dict(zip(cpts, x)) for x in product(*ranges))
    return sum(math.prod(cpt_row(x, at)[at[v]] for v, x in cpts.items()) for at in every)


def posterior(cpts, v, given):
    return scaled([chance(cpts, given | {v: x}) for x in range(len(matrix(cpts[v])[0]))])


def scaled(values):
    return [Fraction(x) / sum(values) for x in values]


def draw(row, u):
    sums = [sum(row[: k + 1]) for k in range(len(row))]
    assert all(abs(x - u) > 0.02 for x in sums[:-1])
    return next(k for k, x in enumerate(sums) if x > u)


def accepts(step, values, mistakes=()):
    """Also that each mistake is named unless it is harmless, and that a slip gets no name."""
    values = [x for row in values for x in (row if isinstance(row, list) else [row])]
    assert not step.judge([*map(str, values)]) and not step.judge(step.answer)
    fault = step.judge([*map(str, values[:-1]), str(values[-1] + Fraction(9871, 7))])
    assert (fault, fault.cells) == ("The marked entry is wrong.", [len(values) - 1])
    for words, wrong in dict(mistakes).items():
        wrong = [x for row in wrong for x in (row if isinstance(row, list) else [row])]
        if any(abs(x - y) > abs(y) / 500 for x, y in zip(wrong, values)):
            assert words in step.judge([*map(str, wrong)])


def test_factorization():
    for _, each, tables in problems("factorization"):
        choose, count, totals, joint, bayes = each.steps
        parents = {v: sorted(u for u, w in each.graph.edges if w == v) for v in sorted(each.graph)}
        right = {f"p({v} | {', '.join(x)})" if x else f"p({v})" for v, x in parents.items()}
        assert right < {*choose.options} and not choose.judge(right)
        assert all(choose.judge(right ^ {x}) for x in choose.options)
        sizes = dict(zip(parents, map(int, sum(matrix(tables["Number of states"]), []))))
        cells = [[*product(*(range(sizes[u]) for u in [v, *x]))] for v, x in parents.items()]
        free = [sum(cell[0] > 0 for cell in table) for table in cells]
        accepts(count, free, {"counting every entry": [*map(len, cells)]})
        accepts(totals, [sum(free), len([*product(*map(range, sizes.values()))]) - 1])
        cpts, seen = cpts_in(tables), states_in(bayes.prompt)
        accepts(joint, [chance(cpts, states_in(joint.prompt))])
        raw = [chance(cpts, seen | {"X": x}) for x in (0, 1)]
        flat = scaled([x / p for x, p in zip(raw, matrix(cpts["X"])[0])])
        accepts(bayes, scaled(raw), {"not normalizing": raw, "leaving out p(X)": flat})


def test_sampling():
    for _, each, tables in problems("sampling"):
        first, weigh, estimate, gibbs = each.steps
        cpts, evidence, random = cpts_in(tables), states_in(each.task), tables["Random numbers"]
        x = dict(evidence)
        for v, u in zip(random.header, matrix(random)[0]):
            x[v] = draw(cpt_row(cpts[v], x), u)
        accepts(first, [x[v] for v in random.header])
        listed = tables["Samples"]
        samples = [x, *(dict(zip(listed.header[1:], map(int, row))) for row in matrix(listed))]
        joints = [chance(cpts, x) for x in samples]
        proposals = [math.prod(cpt_row(cpts[v], x)[x[v]] for v in random.header) for x in samples]
        weights = [p / q for p, q in zip(joints, proposals)]
        accepts(weigh, weights, {"all the CPTs": joints, "unobserved": proposals})
        hits = [x["A"] for x in samples]
        right = sum(w * hit for w, hit in zip(scaled(weights), hits))
        assert right != Fraction(sum(hits), 4)
        accepts(estimate, [right], {"ignoring the weights": [Fraction(sum(hits), 4)]})
        at = states_in(gibbs.prompt)
        [v] = {*cpts} - {*at}
        assert evidence.items() <= at.items()
        accepts(gibbs, posterior(cpts, v, at), {"ignoring the children": cpt_row(cpts[v], at)})


def test_filtering():
    for level, each, tables in problems("filtering"):
        cpts, seen = cpts_in(tables), states_in(each.task)
        *early, predict, update, propagate, weigh, resample = each.steps
        before = {v: y for v, y in seen.items() if v == "y₁"}
        if level == 3:
            accepts(early[0], posterior(cpts, "x₁", before))
        else:
            cpts["x₁"] = tables["α₁(x₁)"]
        belief, move, emit = posterior(cpts, "x₁", before), matrix(cpts["x₂"]), matrix(cpts["y₂"])
        backwards = [sum(a * b for a, b in zip(row, belief)) for row in move]
        ahead = posterior(cpts, "x₂", before)
        accepts(predict, ahead, {"p(x₂ | x₁) transposed": backwards})
        raw = [p * row[seen["y₂"]] for p, row in zip(ahead, emit)]
        accepts(update, posterior(cpts, "x₂", seen), {"not normalizing": raw})
        titles = "Particles x₁", "Random numbers to propagate", "Random numbers to resample"
        [old], [us], [vs] = (matrix(tables[title]) for title in titles)
        new = [draw(move[int(x)], u) for x, u in zip(old, us)]
        accepts(propagate, new)
        weights = [emit[x][seen["y₂"]] for x in new]
        accepts(weigh, scaled(weights), {"not normalizing": weights})
        picks = [draw(scaled(weights), u) for u in vs]
        accepts(resample, [new[k] for k in picks], {"numbers": [k + 1 for k in picks]})


def examples(panel):
    columns = zip(*(row[1:] for row in panel.rows))
    return [{row[0]: int(x) for row, x in zip(panel.rows, c) if x != "?"} for c in columns]


def test_estimation():
    for level, each, tables in problems("estimation"):
        plain_fit, smooth, infer, count, refit = each.steps
        cpts = cpts_in(tables)
        cpt, child = cpts[max(cpts)], max(cpts)
        rows = [dict(zip(cpt.header, map(int, row[: cpt.labels]))) for row in cpt.rows]
        cells = [[at | {child: x} for x in range(len(matrix(cpt)[0]))] for at in rows]
        counts = [[examples(tables["Data set 1"]).count(x) for x in row] for row in cells]
        accepts(plain_fit, [*map(scaled, counts)], {"not normalizing": counts})
        prior = [*map(int, re.findall(r"(\d) for C", smooth.prompt))]
        prior = prior if level == 3 else [int(smooth.prompt[-2])] * 3
        right = [scaled([n + a for n, a in zip(row, prior)]) for row in counts]
        accepts(smooth, right, {"leaving out the prior": [*map(scaled, counts)]})
        data = examples(tables["Data set 2"])
        accepts(infer, [posterior(cpts, "A", x)[1] for x in data if "A" not in x])
        expected = [
            [
                sum(chance(cpts, at) / chance(cpts, x) for x in data if x.items() <= at.items())
                for at in row
            ]
            for row in cells
        ]
        dropped = [[data.count(x) for x in row] for row in cells]
        accepts(count, expected, {"dropping the incomplete": dropped})
        accepts(refit, [*map(scaled, expected)])
        shown = [x for row in matrix(count.result) for x in scaled(row)]
        assert not refit.judge([f"{float(x):.3g}" for x in shown])


def test_decision():
    for level, each, tables in problems("decision"):
        cpts, u = cpts_in(tables), matrix(tables["u(O, D)"])
        states, actions = range(len(u)), range(len(u[0]))
        joint = [[chance(cpts, {"O": o, "R": r}) for r in (0, 1)] for o in states]
        worth = {
            rule: sum(joint[o][r] * u[o][rule[r]] for o in states for r in (0, 1))
            for rule in product(actions, repeat=2)
        }
        eu, best = [worth[d, d] for d in actions], max(worth, key=worth.get)
        assert eu.count(max(eu)) == [*worth.values()].count(worth[best]) == 1
        steps = each.steps
        accepts(steps[0], eu)
        chosen = {f"D={'abc'[eu.index(max(eu))]}"}, {f"D={'abc'[best[r]]} if R={r}" for r in (0, 1)}
        for step, right in zip([steps[1], steps[4]], chosen):
            assert not step.judge(right) and all(step.judge(right ^ {x}) for x in step.options)
        accepts(steps[2], joint)
        f = [[sum(joint[o][r] * u[o][d] for o in states) for d in actions] for r in (0, 1)]
        given = [[x / chance(cpts, {"R": r}) for x in row] for r, row in enumerate(f)]
        accepts(steps[3], f, {"using the posterior": given})
        assert worth[best] > max(eu)
        accepts(steps[5], [worth[best] - max(eu)], {"not subtracting": [worth[best]]})
        if level > 1:
            rules = product(actions, repeat=len(u))
            perfect = max(sum(sum(joint[o]) * u[o][x[o]] for o in states) for x in rules)
            accepts(steps[6], [perfect - max(eu)])


@pytest.mark.parametrize(
    "drill, right, other", [("elimination", sum, max), ("most-probable", max, sum)]
)
def test_the_mistakes_in_a_message_are_named(drill, right, other):
    steps = [s for n in range(15) for s in problem(drill, 3, n).steps if s.kind == "numbers"]
    steps = [s for s in steps if len(s.cells) == 4 and len(s.tables) > 1 and s.marks.get("current")]
    assert len(steps) > 5
    for step in steps:
        [v], (a, b) = step.marks["current"], states_in(step.cells[0])

        def message(combine, tables, names):
            def entry(panel, at):
                across = states_in(panel.header[-1])
                return cpt_row(panel, at)[at[next(iter(across))] if across else 0]

            def joint(*states):
                return math.prod(entry(x, dict(zip(names, states))) for x in tables)

            return [[combine(joint(i, j, k) for k in (0, 1)) for j in (0, 1)] for i in (0, 1)]

        values = message(right, step.tables, [a, b, v])
        mistakes = {
            "transposing": message(right, step.tables, [b, a, v]),
            "normalizing, which": scaled(sum(values, [])),
            "leaving out": message(right, step.tables[1:], [a, b, v]),
            f"over {a} in place of {v}": message(right, step.tables, [v, b, a]),
            f"over {b} and not {v}": message(right, step.tables, [v, a, b]),
            "in place of " + ("summing" if right is sum else "maximizing"): message(
                other, step.tables, [a, b, v]
            ),
        }
        accepts(step, values, mistakes)
