"""Calling a student's function with a question's ready-made solution switched off.

Calls are watched, and nothing is patched. So an alias or an earlier import changes nothing, and
a library function that is allowed may still use a forbidden one inside.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from copy import deepcopy
from types import FrameType, ModuleType
from typing import Any

LIBRARIES = ("graphelim.", "networkx.")
DECORATORS = (
    "networkx.utils.",
    "dataclasses.",
    "functools.",
)  # whose frames only pass a call along

# The modules and functions behind a subject, with each public function that hands its result on.
# A handout names the subject, so it outlives a move of that code.
CORE, NX = "graphelim.core.", "networkx.algorithms."
GRAPHS = f"{CORE}triangulation."
SUBJECTS = {
    "separation": [f"{CORE}separation", f"{CORE}census.independences", f"{NX}d_separation"],
    "moralization": [f"{CORE}moralization", f"{NX}moral"],
    "plans": [
        *(f"{CORE}{name}" for name in ("plan", "tracing", "junction")),
        *(f"{CORE}query.{name}" for name in ("plan_for", "grouped_plan")),
        *(f"{GRAPHS}{name}" for name in ("plan_graph", "width", "fill_in", "triangulate")),
    ],
    "orders": [
        *(f"graphelim.tuned.{name}" for name in ("orders", "heuristics", "annealing", "grouping")),
        *(f"{CORE}{name}" for name in ("tracing", "junction", "query")),
        *(f"{GRAPHS}{name}" for name in ("find_order", "most_neighbours_first")),
        *("graphelim.treewidth", "graphelim.exercises.problems.min_fill_order"),
        *(f"{NX}approximation.treewidth", f"{NX}tree.decomposition"),
        f"{NX}chordal.complete_to_chordal_graph",
    ],
    "treewidth": [
        "graphelim.treewidth",
        *(f"{NX}approximation.treewidth", f"{NX}chordal.chordal_graph_treewidth"),
    ],
    "inference": [
        *(f"{CORE}{name}" for name in ("elimination", "junction", "traceback", "sampling")),
        *(f"{CORE}{name}" for name in ("tracing", "enumeration")),
        *(f"graphelim.tuned.{name}" for name in ("kernel", "pairs", "belief")),
    ],
}


class SwitchedOff(AssertionError):
    """The answer called something that its question does not allow."""


def restricted(function: Callable[..., Any], *forbidden: Any) -> Callable[..., Any]:
    """`function`, on copies of its arguments, without these functions, modules or SUBJECTS."""
    modules = tuple(f"{m.__name__}." for m in forbidden if isinstance(m, ModuleType))
    subjects = [SUBJECTS[name] for name in forbidden if isinstance(name, str)]
    modules += tuple(f"{name}." for subject in subjects for name in subject)
    codes = {inspect.unwrap(f).__code__ for f in forbidden if callable(f)}

    def call(*arguments: Any) -> Any:
        used: list[str] = []

        def watch(frame: FrameType, event: str, _: Any) -> None:
            banned = event == "call" and (
                frame.f_code in codes
                or f"{_module(frame)}{frame.f_code.co_qualname}.".startswith(modules)
            )
            if banned and not _for_the_library(frame):
                used.append(frame.f_code.co_qualname)
                raise SwitchedOff

        copies, before = deepcopy(arguments), sys.getprofile()
        # nbgrader gives no points to a cell that writes to stderr, even a harmless warning.
        with redirect_stderr(sys.stdout):
            sys.setprofile(watch)
            try:
                result = function(*copies)
                return list(result) if isinstance(result, Iterator) else result
            finally:
                sys.setprofile(before)
                if used:  # even if the answer caught the first refusal
                    raise SwitchedOff(f"{used[0]} is switched off for this question.") from None

    return call


def _module(frame: FrameType) -> str:
    return f"{frame.f_globals.get('__name__')}."


def _for_the_library(frame: FrameType) -> bool:
    """Whether this call was made by library code, and not by the answer."""
    caller = frame.f_back
    while caller and _module(caller).startswith(DECORATORS):
        caller = caller.f_back
    return bool(
        caller and caller.f_globals is not globals() and _module(caller).startswith(LIBRARIES)
    )
