"""The drills with numbers: variable elimination, and the most probable explanation."""

import math
from random import Random
from typing import Any

import networkx as nx

from ..core.factor import Factor
from ..drawing.notation import arguments, name, names, probability
from ..drawing.solution import model_blocks
from ..drawing.terms import Terms
from ..examples import random_model
from ..inputs.numerals import read_number
from ..queries.tracing import Trace, trace
from .answers import named, same_set, unreadable
from .graphs import lettered, shuffled
from .problem import Fault, Problem, ProblemStep
from .products import Term, multiply, times

# For each level, the shapes of its models. From level 2, the node z is observed.
SHAPES = [
    [nx.Graph(["ab", "bc"]), nx.DiGraph(["ab", "bc"])],
    [nx.DiGraph(["ab", "bc", "cz"]), nx.DiGraph(["ac", "bc", "cz"]), nx.Graph(["ab", "bc", "bz"])],
    [nx.DiGraph(["ab", "ac", "bd", "cd", "dz"]), nx.Graph(["ab", "bc", "cd", "da", "bz"])],
]
Assignment = dict[Any, Any]


def elimination(rng: Random, level: int) -> Problem:
    run = _run(rng, level, maximize=False)
    terms, count = _terms(run), len(run.plan.steps)
    steps = [step(run, terms, i) for i in range(count) for step in (_choice, _message)]
    goal = probability(run.posterior.variables, run.evidence)
    last = multiply(
        "Multiply what is left, and normalize it.",
        goal,
        [terms[i] for i in run.plan.left],
        run.posterior.variables,
        normalize=True,
        marks=_marks(run, count),
    )
    asked = "For each variable, name the factors that are multiplied, and give the table of the "
    asked += "message. Then multiply what is left, and normalize it."
    return _problem(run, f"Find {goal}.", [*steps, last], asked)


def most_probable(rng: Random, level: int) -> Problem:
    run = _run(rng, level, maximize=True)
    terms = _terms(run)
    steps = [*(_message(run, terms, i) for i in range(len(run.plan.steps))), _traceback(run, terms)]
    given = f" given {arguments(run.evidence, run.evidence)}" if run.evidence else ""
    asked = "Give the table of each max-product message, and then trace back."
    return _problem(run, f"Find a most probable assignment{given}.", steps, asked)


def _run(rng: Random, level: int, maximize: bool) -> Trace:
    """A run whose messages have at most four entries, at level 1 two, and no factor is constant."""
    while True:
        graph = lettered(rng, rng.choice(SHAPES[level - 1]))
        model = random_model(graph, rng.randrange(2**31), by_hand=True)
        if not graph.is_directed():
            model = type(model)(f for f in model.factors if len(f.variables) == 2)
        leaves = [
            v for v in graph if graph.degree(v) == 1 and not (graph.is_directed() and graph[v])
        ]
        evidence: Assignment = {rng.choice(leaves): rng.randrange(2)} if level > 1 else {}
        order = [v for v in shuffled(rng, graph) if v not in evidence]
        query = [] if maximize else [order.pop()]
        run = trace(model, query, evidence, order, prune=False, maximize=maximize)
        trivial = any(
            t.variables and math.isclose(t.values.min(), t.values.max()) for t in run.tables
        )
        if run.plan.width <= min(level, 2) and not trivial:
            return run


def _problem(run: Trace, task: str, steps: list[ProblemStep], asked: str) -> Problem:
    task += f" Eliminate {names(run.plan.order)}, in that order, and do not normalize the messages."
    given = model_blocks(run.model.graph, [(f.states, f.values) for f in run.factors], 16)
    return Problem(task, run.model.graph, steps, given=given, asked=[asked])


def _terms(run: Trace) -> list[Term]:
    """The factors at the evidence, and then the messages with their variables in order."""
    tables, scopes = list(run.tables[: len(run.factors)]), []
    for step, message in zip(run.plan.steps, run.messages):
        scope = tuple(sorted(message.variables, key=name))
        values = message.values.transpose([message.variables.index(v) for v in scope])
        tables.append(Factor({v: message.states[v] for v in scope}, values))
        scopes.append((step.variable, scope))
    terms = Terms(run._terms.factors, run._terms.directed, run.evidence, scopes)
    return [Term(terms.term(i), table, terms.phrase(i)) for i, table in enumerate(tables)]


def _marks(run: Trace, done: int) -> dict[str, Any]:
    order = run.plan.order
    return {
        "query": run.posterior.variables,
        "evidence": run.evidence,
        "gone": order[:done],
        "current": order[done : done + 1],
    }


def _choice(run: Trace, terms: list[Term], i: int) -> ProblemStep:
    v, active = run.plan.steps[i].variable, [terms[k] for k in run.plan.active(i)]
    right = [terms[k].phrase for k in run.plan.steps[i].inputs]

    def why(factor: str) -> str:
        return f"{v} is {'in' if factor in right else 'not in'} the scope of {factor}."

    return ProblemStep(
        f"Choose the factors that are multiplied to eliminate {v}.",
        "options",
        right,
        f"The factors with {v} in their scope are {names(right)}.",
        same_set(right, why, "factor"),
        f"Take every factor and message that has {v} in its scope, and no other.",
        _marks(run, i),
        options={term.phrase: term.title for term in active},
        tables=[term.panel for term in active],
    )


def _message(run: Trace, terms: list[Term], i: int) -> ProblemStep:
    step, message = run.plan.steps[i], terms[len(run.factors) + i]
    return multiply(
        f"{'Maximize over' if run.maximize else 'Sum out'} {step.variable}, and give the message.",
        message.title,
        [terms[k] for k in step.inputs],
        message.factor.variables,
        [step.variable],
        maximize=run.maximize,
        marks=_marks(run, i),
    )


def _traceback(run: Trace, terms: list[Term]) -> ProblemStep:
    """Either state is accepted in a tie, and the later choices are judged given that state."""
    steps = run.plan.steps[::-1]

    def scores(k: int, at: Assignment) -> tuple[list[float], str]:
        """The product for each state of the kth variable, and the same in words."""
        v, inputs = steps[k].variable, steps[k].inputs
        rows = [[terms[i].factor[at | {v: state}] for i in inputs] for state in (0, 1)]
        words = " and ".join(f"{v}={state} scores {times(row)}" for state, row in enumerate(rows))
        return [
            *map(math.prod, rows)
        ], f"Given {arguments(at, at)}, {words}." if at else f"{words}."

    def judge(texts: list[str]) -> Fault:
        if fault := unreadable(texts):
            return fault
        at: Assignment = {}
        for k, (step, text) in enumerate(zip(steps, texts, strict=True)):
            v, state = step.variable, read_number(text).value
            if state not in (0, 1):
                return Fault(f"The state of {v} is 0 or 1.", [k], is_miss=False)
            products, words = scores(k, at)
            if products[int(state)] < max(products) * (1 - 1e-9):
                given = f", given {arguments(at, at)}" if at else ""
                return Fault(f"This state of {v} does not attain the maximum{given}.", [k], words)
            at[v] = int(state)
        return Fault()

    best: Assignment = {step.variable: run.best[step.variable] for step in steps}
    working = [scores(k, dict([*best.items()][:k]))[1] for k in range(len(steps))]
    table = named("Assignment", {str(v): state for v, state in best.items()})
    return ProblemStep(
        "Trace back: give each variable's state, from the last eliminated to the first.",
        "numbers",
        [*map(str, best.values())],
        f"{' '.join(working)} A most probable assignment is {arguments(best, best)}.",
        judge,
        "Fix the states chosen so far. Give the next variable the state that maximizes the product "
        "of the factors that were multiplied to eliminate it.",
        {"evidence": run.evidence},
        tables=[terms[i].panel for step in steps for i in step.inputs],
        cells=table.cells,
        result=table.panel,
    )
