"""The arithmetic of the outward pass: from all that a clique heard, its replies and marginals."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from math import prod

import numpy as np

from ..names import Variable
from .grouping import TINY_PRODUCT
from .kernel import Kernel, sizes_in
from .merging import StepLike
from .tables import SAFE_EXPONENT, Array, Scope, Table, in_proportion, reciprocal, sum_of

ONES = np.ones(TINY_PRODUCT)  # a dot product with these is the quickest way to add up a few cells


class Belief:
    """The product of the tables that a clique has `heard`. Only a tiny one is written out."""

    def __init__(self, step: StepLike, heard: Mapping[int, Table], kernel: Kernel) -> None:
        self.step, self.heard, self.kernel = step, heard, kernel
        self.tables = [*heard.values()]
        self.tiny = step.cells <= TINY_PRODUCT
        if self.tiny:
            self.kernel = Kernel(kernel.workspace - step.cells)
            self.tables = [self.kernel.combine(self.tables, step.clique)]
        self.replies: dict[int, Table] = {}

    def all_but_one(self, scopes: Mapping[int, Scope]) -> dict[int, Table]:
        """For each number in `scopes`, the product of all the other tables, summed onto its scope.

        Done one by one that takes quadratic time, so for many it multiplies once and divides.
        """
        if self.tiny or len(scopes) > 2:
            sums = {} if self.tiny else _project(self.kernel, self.tables, scopes.values())
            for i, scope in scopes.items():
                if scope not in sums:
                    sums[scope] = self.kernel.combine(self.tables, scope)
                self.replies[i] = _divided(self.kernel, sums[scope], self.heard[i])
            return self.replies
        for i, scope in scopes.items():
            others = [table for j, table in self.heard.items() if j != i]
            mentioned = {v for table in others for v in table.scope}
            self.replies[i] = self.kernel.combine(others, tuple(v for v in scope if v in mentioned))
        return self.replies

    def each_alone(self) -> dict[Variable, Array]:
        """The distribution of each variable that the clique's step removed."""
        variables, found = self.step.variables, {}
        if self.tiny:
            rest = in_proportion(self.tables[0], self.step.clique)
            for v, size in zip(variables, rest.shape):
                rows = rest.reshape(size, -1)
                weights, rest = rows.dot(ONES[: rest.size // size]), ONES[:size].dot(rows)
                found[v] = weights / sum_of(weights)
            return found
        # A separator's belief is the product of the two messages that crossed it, which is less
        # work where it has the variables.
        crossed = ([self.heard[i], reply] for i, reply in self.replies.items())
        tables = next((two for two in crossed if set(variables) <= set(two[0].scope)), self.tables)
        return _by_halves(self.kernel, tables, variables)


def _divided(kernel: Kernel, top: Table, bottom: Table) -> Table:
    """The quotient of two tables over the same variables. A zero only ever divides a zero."""
    max_exponent = top.max_exponent + bottom.max_exponent
    if top.scope != bottom.scope or max_exponent > SAFE_EXPONENT:
        return kernel.combine([top, reciprocal(bottom)], top.scope)
    values = top.values / np.maximum(bottom.values, 2.0**-SAFE_EXPONENT / 2)
    return Table(top.scope, values, top.shift - bottom.shift, max_exponent)


def _by_halves(kernel: Kernel, tables: Sequence[Table], variables: Scope) -> dict[Variable, Array]:
    """The distribution of each variable. Halving reads the whole product only twice."""
    if len(variables) == 1:
        weights = in_proportion(kernel.combine(tables, variables), variables)
        return {variables[0]: weights / sum_of(weights)}
    kernel, tables = _narrowed(kernel, tables, variables)
    half = len(variables) // 2
    first = _by_halves(kernel, tables, variables[:half])
    return first | _by_halves(kernel, tables, variables[half:])


def _project(
    kernel: Kernel, tables: Sequence[Table], scopes: Collection[Scope]
) -> dict[Scope, Table]:
    """The product summed onto each scope, from a larger one's sum wherever that will do."""
    kernel, tables = _narrowed(kernel, tables, tuple(dict.fromkeys(chain(*scopes))))
    found: dict[Scope, Table] = {}
    for scope in sorted(dict.fromkeys(scopes), key=len, reverse=True):
        larger = next((found[s] for s in reversed(found) if set(scope) <= set(s)), None)
        found[scope] = kernel.combine([larger] if larger else tables, scope)
    return found


def _narrowed(
    kernel: Kernel, tables: Sequence[Table], keep: Scope
) -> tuple[Kernel, Sequence[Table]]:
    """The tables as one over `keep`, if there is room, and a kernel with the room left."""
    cells = prod(map(sizes_in(tables).__getitem__, keep))
    if cells > kernel.workspace / 4:
        return kernel, tables
    kernel = Kernel(kernel.workspace - cells)
    return kernel, [kernel.combine(tables, keep)]
