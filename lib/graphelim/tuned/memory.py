"""The most memory that a plan can take, worked out before anything is allocated.

It has three parts: the tables alive at once, the kernel's workspace, and Python's own objects.
The kernel keeps to whatever workspace it is given, so the limit holds for temporaries too.
"""

import sys
from collections.abc import Mapping, Sequence
from decimal import MAX_EMAX, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from math import inf, prod

from ..errors import TooLarge
from ..names import Variable
from ..progress import LONG_WORK
from .heuristics import measure
from .kernel import TEMPORARIES
from .merging import PlanLike
from .orders import neighbours_in
from .tables import BYTES_PER_CELL, Scope

IN_BROWSER = sys.platform == "emscripten"
MAX_BYTES = 2**29 if IN_BROWSER else 4 * 2**30
ADDRESSABLE = 2**30 if IN_BROWSER else inf  # whatever is asked for; much more would kill the tab
LEAST_SLICE = 2**13  # cells; in thinner slices the time would all go on calling NumPy

# The plan, the order search and the answer, as objects. Each is above the most that was measured.
BYTES_PER_QUERY = 2**14
BYTES_PER_TABLE = 1000
BYTES_PER_AXIS = 250
BYTES_PER_VARIABLE = 300
BYTES_FOR_A_PROGRESS_BAR = 2**22
BYTES_FOR_ANY_ONE_THING = 2**15  # a cell, a table or a variable, with all that comes with it


def memory_needed(plan: PlanLike, remember: bool = False) -> tuple[int, int]:
    """The bytes for messages and objects, and the least bytes of workspace.

    A message is freed once it is used, unless it is to be remembered for a second pass.
    """
    last = prod(map(plan.sizes.__getitem__, plan.keep))
    messages: dict[int, int] = {}
    alive = peak = 0
    for step in plan.steps:
        messages[step.message] = step.message_cells
        alive += step.message_cells
        if alive > peak:
            peak = alive
        for i in () if remember else step.inputs:
            if i in messages:
                alive -= messages[i]
    products = [last, *[step.cells for step in plan.steps]]
    objects = BYTES_PER_QUERY + BYTES_FOR_A_PROGRESS_BAR * (sum(products) >= LONG_WORK)
    objects += BYTES_PER_TABLE * len(plan.scopes) + BYTES_PER_AXIS * sum(map(len, plan.scopes))
    objects += BYTES_PER_VARIABLE * len(plan.sizes)
    # A message inside a merged step is never written out. It counts, or time would have no limit.
    inner = [i for i in range(plan.factor_count, len(plan.scopes)) if i not in messages]
    unwritten = [prod(map(plan.sizes.__getitem__, plan.scopes[i])) for i in inner]
    largest = max([last, *messages.values(), *unwritten])
    workspace = max(2 * largest, TEMPORARIES * min(max(products), LEAST_SLICE))
    return objects + BYTES_PER_CELL * max(peak, alive + last), BYTES_PER_CELL * workspace


def workspace_for(
    plan: PlanLike,
    max_bytes: float,
    answer: Scope = (),
    remember: bool = False,
    outward: bool = False,
    copied: bool = False,
    extra_bytes: int = 0,
) -> float:
    """The cells left for the kernel's temporaries. If they are too few, the plan is refused.

    Beside the run there may be an `answer` that has observed variables too, the replies of an
    `outward` pass, or every table `copied` out.
    """
    if not (copied or extra_bytes) and _far_below(plan, answer, outward, max_bytes):
        return max_bytes / 2 / BYTES_PER_CELL
    stored, workspace = memory_needed(plan, remember)
    cells = prod(map(plan.sizes.__getitem__, answer)) if answer != plan.keep else 0
    if outward:
        sent = {step.message: step.message_cells for step in plan.steps}
        heard = [[sent[i] for i in step.inputs if i in sent] for step in plan.steps]
        # A clique makes one reply for each message. If it divides, it also holds the dividends
        # and a reciprocal. The marginals are held before and after they are normalized.
        replies = [2 * sum(h) + 2 * max(h) if len(h) > 2 else sum(h) for h in heard]
        cells += max([0, *replies]) + 4 * sum(plan.sizes.values())
        extra_bytes += BYTES_PER_TABLE * len(plan.sizes)
    if copied:
        sizes = [prod(plan.sizes[v] for v in scope) for scope in plan.scopes]
        cells += sum(sizes) + 2 * max([0, *sizes])
        extra_bytes += BYTES_PER_TABLE * len(sizes)
    stored += BYTES_PER_CELL * cells + extra_bytes
    if stored + workspace > max_bytes:
        raise _too_large(in_units(stored + workspace, ROUND_CEILING), plan.width, max_bytes)
    return (max_bytes - stored) / BYTES_PER_CELL


def _far_below(plan: PlanLike, answer: Scope, outward: bool, max_bytes: float) -> bool:
    """Whether the plan plainly fits in half the limit. For a tiny one, counting is a real cost."""
    cells = 1
    for v in answer:
        cells *= plan.sizes[v]
    for step in plan.steps:
        cells += step.cells
    if outward:
        cells += sum(plan.sizes.values())
    return BYTES_FOR_ANY_ONE_THING * (cells + len(plan.scopes) + len(plan.sizes)) < max_bytes / 2


def bytes_for_draws(count: int, sizes: Mapping[Variable, int], max_bytes: float) -> int:
    """For each draw: a dict, a column entry for each variable, and rows of one's weights."""
    each = 256 + 80 * len(sizes) + 5 * BYTES_PER_CELL * max([0, *sizes.values()])
    needed = count * each + 2 * BYTES_PER_TABLE * len(sizes)
    if count * each > max_bytes:
        raise TooLarge(
            f"{count:,} draws need {in_units(needed, ROUND_CEILING)} of memory, and the limit is "
            f"{in_units(max_bytes, ROUND_FLOOR)}. Draw fewer, or raise max_bytes."
        )
    return needed


def too_wide(
    scopes: Sequence[Scope], sizes: Mapping[Variable, int], order: list[Variable], max_bytes: float
) -> TooLarge:
    """The refusal of an order so wide that even its plan would be slow to write out."""
    width = measure(neighbours_in(scopes, set().union(*scopes)), order, sizes).width
    least = in_units(BYTES_PER_CELL << width, ROUND_FLOOR)
    return _too_large(f"more than {least}", width, min(max_bytes, 2**63))


def _too_large(needed: str, width: int, max_bytes: float) -> TooLarge:
    more_memory = "a larger max_bytes" if max_bytes < ADDRESSABLE else "Python outside the browser"
    return TooLarge(
        f"This needs {needed} of memory, and the limit is {in_units(max_bytes, ROUND_FLOOR)}: "
        f"the order has width {width}. Try a better order, fewer query variables, "
        f"evidence that cuts the graph, {more_memory}, or an approximate method."
    )


def in_units(count: float, rounding: str = ROUND_HALF_EVEN) -> str:
    """A number of bytes as people say it, to three figures.

    Parameters:
        count: the bytes.
        rounding: one of the `decimal` module's rules.

    >>> in_units(1536), in_units(2**32 + 1, ROUND_CEILING), in_units(2**1000)
    ('1.5 KiB', '4.01 GiB', '1.07e+301 bytes')
    """
    figures = Context(prec=3, rounding=rounding, Emax=MAX_EMAX)
    for power, unit in enumerate(["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"]):
        if count < 1000 * 1024**power:
            return f"{float(figures.divide(int(count), 1024**power)):g} {unit}"
    return f"{figures.create_decimal(count):.2e} bytes"
