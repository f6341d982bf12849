"""How numbers, variables and factors are written."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from ..inputs.names import State, Variable

SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def fixed(x: float, places: int = 3) -> str:
    """x to `places` decimals, first rounded to ten figures so that all machines agree."""
    return f"{_rounded(x):z.{places}f}"


def legible(x: float, places: int = 3) -> str:
    """As `fixed`, with more figures where that would read as 0, or as 1 for a value below 1.

    >>> legible(0.25), legible(0.00042), legible(3e-9), legible(0.99996), legible(1e-17)
    ('0.250', '0.00042', '3e-09', '0.99996', '1e-17')
    """
    text = fixed(x, places)
    if float(text) == 0 and x:
        return f"{_rounded(x):.2g}"
    return _below_one(x) if float(text) == 1 and _rounded(x) < 1 else text


def brief(chance: float) -> str:
    """A probability in four characters.

    >>> brief(0.25), brief(0.001), brief(0.999), brief(1.0)
    ('0.25', '<.01', '>.99', '1.00')
    """
    text = fixed(chance, 2)
    if text == "0.00" and chance > 0:
        return "<.01"
    return ">.99" if text == "1.00" and _rounded(chance) < 1 else text


def significant(chance: float) -> str:
    """A probability to three significant figures, or more if it would read as 1.

    >>> [significant(x) for x in (0.28417, 0.5, 0.00174, 2e-9, 0.99996, 1, 0)]
    ['0.284', '0.500', '0.00174', '2.00e-09', '0.99996', '1', '0']
    """
    if (rounded := _rounded(chance)) in (0, 1):
        return f"{rounded:z.0f}"
    return _below_one(rounded) if f"{rounded:.3g}" == "1" else f"{rounded:#.3g}"


def in_full(x: Any) -> str:
    """As `number`, but with no exponent for a value down to 10⁻⁹, as prose writes it.

    >>> in_full(1e-5), in_full(-2.5e-7), in_full(1e-30), in_full(2000), in_full("1e-05")
    ('0.00001', '-0.00000025', '1e-30', '2,000', '1e-05')
    """
    small = isinstance(x, float) and 1e-9 <= abs(x) < 1
    return f"{Decimal(number(x)):f}" if small else number(x)


def _rounded(x: float) -> float:
    """x to ten figures, on which all machines agree."""
    return float(f"{x:.10g}")


def _below_one(x: float) -> str:
    """The fewest decimals that tell x from 1."""
    return next(text for places in range(1, 11) if float(text := fixed(x, places)) < 1)


def number(x: Any) -> str:
    """A count in full, a measurement to four figures, and anything else as it prints.

    >>> number(362880), number(2**100), number(0.123456), number(131.0)
    ('362,880', '1.3e+30', '0.1235', '131')
    """
    if isinstance(x, bool) or not isinstance(x, Real):
        return str(x)
    if isinstance(x, Integral):
        return f"{int(x):,}" if abs(int(x)) < 10**12 else f"{Decimal(int(x)):.1e}"
    rounded = _rounded(float(x))
    if rounded < 1 and f"{rounded:.4g}" == "1":
        return _below_one(rounded)
    return f"{rounded:,.0f}" if 1e4 <= abs(rounded) < 1e9 else f"{rounded:z.4g}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun.

    >>> counted(1, "sweep"), counted(2000, "sweep"), counted(0, "entry", "entries")
    ('1 sweep', '2,000 sweeps', '0 entries')
    """
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def power(log: float) -> str:
    """The number with this natural logarithm, even if floating point cannot hold it."""
    if abs(log) < 600 or log == -math.inf:
        return number(math.exp(log))
    return f"{Decimal(log).exp():.3e}" if abs(log) < 1e6 else f"exp({number(log)})"


def name(v: Variable) -> str:
    """A variable, or a clique of them, as it stands in a sentence."""
    if isinstance(v, frozenset):  # sorted, with x2 before x10
        members = sorted(
            v, key=lambda u: (re.sub(r"\d+", lambda n: n[0].zfill(20), name(u)), name(u))
        )
        return f"{{{names(members, 24)}}}"
    return f"({','.join(map(str, v))})" if isinstance(v, tuple) else str(v)


def names(variables: Iterable[Variable], limit: int = 12) -> str:
    shown = [name(v) for v in variables]
    return ", ".join(shown[:limit]) + (f" and {len(shown) - limit} more" if shown[limit:] else "")


def pairs(edges: Iterable[tuple[Variable, Variable]], limit: int, joint: str = "–") -> str:
    return names((f"{name(u)}{joint}{name(v)}" for u, v in edges), limit)


def symbol(v: Variable) -> str:
    """A variable as it stands in an equation: the variable 4 is x₄."""
    return "x" + str(v).translate(SUBSCRIPT_DIGITS) if type(v) is int and v >= 0 else name(v)


def arguments(scope: Iterable[Variable], evidence: Mapping[Variable, State] | None = None) -> str:
    """A table's variables, each observed one with its state."""
    known = evidence or {}
    shown = [f"{symbol(v)}={known[v]}" if v in known else symbol(v) for v in scope]
    return ", ".join(shown[:8]) + (f", … {len(shown) - 8} more" if shown[8:] else "")


def probability(query: Iterable[Variable], evidence: Mapping[Variable, State] | None = None) -> str:
    """p(query | evidence). The query is some variables, or a dict that gives them states."""
    asked = arguments(query, query if isinstance(query, Mapping) else None)
    return f"p({asked}{' | ' + arguments(evidence, evidence) if evidence else ''})"


def statement(a: Variable, b: Variable, given: Iterable[Variable] = ()) -> str:
    """An independence statement.

    >>> statement("A", "C", ["B"])
    'A ⊥ C | B'
    """
    return f"{name(a)} ⊥ {name(b)} | {names(given)}".removesuffix(" | ")


@dataclass(frozen=True)
class FactorNode:
    """A factor's place in a factor graph. Its number tells equal factors apart."""

    number: int
    scope: tuple[Variable, ...]

    def __repr__(self) -> str:
        return f"f{self.number}({names(self.scope)})"
