"""Variants of an exam as LaTeX, with worked solutions: a question on elimination, or any drills.

uv run python tools/exam.py DIR --seed "any text" [--variants 4] [--drills NAME[:LEVEL] ...]
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import networkx as nx

import graphelim as ge
from graphelim import examples
from graphelim.papers.exam import sheets, write_exam
from graphelim.papers.questions import add_drills_option

# Every variant has this shape, so that none is harder. The names and the numbers differ.
EDGES = ["ab", "bc", "cd", "da", "be", "ce"]
QUERY, OBSERVED, ORDER = "d", "e", "abc"
MAX_VARIANTS = 300


class Variant(NamedTuple):
    model: ge.MarkovNetwork
    query: str
    evidence: dict[str, int]
    order: list[str]


def variants(seed: str) -> Iterator[Variant]:
    """Generate variants of the question, all with different answers."""
    rng, answers = random.Random(seed), set()
    while True:
        name = dict(zip("abcde", rng.sample("ABCDE", 5)))
        graph = nx.Graph(sorted(sorted((name[u], name[v])) for u, v in EDGES))
        drawn = examples.random_model(graph, rng.randrange(2**31), by_hand=True)
        model = ge.MarkovNetwork(f for f in drawn.factors if len(f.variables) == 2)
        query, evidence = name[QUERY], {name[OBSERVED]: rng.randrange(2)}
        answer = round(ge.posterior(model, query, evidence).values[1], 3)
        if answer not in answers:
            answers.add(answer)
            yield Variant(model, query, evidence, [name[v] for v in ORDER])


def question(variant: Variant) -> str:
    [(observed, state)] = variant.evidence.items()
    return rf"""
An undirected model over five binary variables has one potential on each edge.

{variant.model.to_latex()}
We observe that {observed} is {state}. Eliminate {", ".join(variant.order)}, in that order.
\begin{{enumerate}}
\item Which fill-in edges does this add, and what is the width of the order?
\item Work out each of the three messages, without normalizing it.
\item Find the distribution of {variant.query} given the evidence.
\end{{enumerate}}
"""


def solution(variant: Variant) -> str:
    trace = ge.trace(*variant)
    fill = ", ".join("--".join(sorted(edge)) for step in trace.plan.fill_in for edge in step)
    return f"The fill-in is {fill}, and the width is {trace.plan.width}.\n\n{trace.to_latex()}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write question-N.tex and solution-N.tex.")
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    parser.add_argument("--seed", required=True, help="any text; keep it from the students")
    parser.add_argument("--variants", type=int, default=4, help="default: %(default)s")
    add_drills_option(parser)
    options = parser.parse_args()
    if not 1 <= options.variants <= MAX_VARIANTS:
        parser.error(f"--variants is from 1 to {MAX_VARIANTS}")
    if options.folder.is_file() or any(options.folder.glob("*")):
        parser.error(f"{options.folder} is not empty, and may hold an exam that you have edited")
    own = ((question(variant), solution(variant)) for variant in variants(options.seed))
    made = sheets(options.seed, options.drills) if options.drills else own
    write_exam(options.folder, islice(made, options.variants))
    print(f"Wrote the questions and their solutions in {options.folder}")
