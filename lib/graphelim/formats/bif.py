"""The Bayesian Interchange Format, as bnlearn, JavaBayes, pgmpy and pyAgrum write it."""

import re
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..errors import FormatError
from ..factor import Array, Factor
from ..model import BayesianNetwork, Model
from ..names import listing, repeated, unknown
from .tokens import MOST_VARIABLES, Tokens

# A comment gives an empty token. A bare name may hold a slash, and a property may hold a URL.
TOKEN = re.compile(
    r"""[\s,]*+(?: //[^\n]* | /\*(?s:.*?)\*/ |
    ( (?: [^\s,{}()|;"/]++ | (?<=:)// | /(?![/*]) )++ | "[^"\n]*" | /\*(?s:.*) | . ) | \Z )""",
    re.VERBOSE,
)
PUNCTUATION = frozenset('{}()|;"')


class Statement(NamedTuple):
    """One line of a probability block: a table, a default, or a row with its labels."""

    labels: list[str]
    numbers: list[str]
    at: int  # the token of its first number


class Block(NamedTuple):
    parents: list[str]
    rows: list[Statement]
    named: dict[str, Statement]  # "table" and "default"
    at: int


def read(text: str, name: str) -> BayesianNetwork:
    tokens = Tokens(text, name, TOKEN)
    states: dict[str, tuple[str, ...]] = {}
    declared: dict[str, int] = {}
    blocks: dict[str, Block] = {}
    while tokens.more():
        keyword = tokens.take("a block")
        if keyword == "network":
            _network(tokens)
        elif keyword == "variable":
            (v,) = _names(tokens, [tokens.take("a name")])
            if v in states:
                raise tokens.error(f"the variable {v!r} is declared twice")
            if len(states) == MOST_VARIABLES:
                raise tokens.error(f"the file passes the limit of {MOST_VARIABLES:,} variables")
            declared[v] = tokens.at - 1
            states[v] = _variable(tokens, v)
        elif keyword == "probability":
            child, block = _probability(tokens)
            if blocks.setdefault(child, block) is not block:
                raise tokens.error(f"{child!r} has a second probability block", block.at)
        elif keyword != ";":
            raise tokens.error(f"expected network, variable or probability, found {keyword[:40]!r}")
    for child, block in blocks.items():
        for v in (child, *block.parents):
            if v not in states:
                raise tokens.error(str(unknown(v, states, "a declared variable")), block.at)
    for v, at in declared.items():
        if v not in blocks:
            raise tokens.error(f"{v!r} has no probability block", at)
    if not states:
        raise tokens.error("the file declares no variable")

    def place(child: str, row: int | None) -> int:
        block = blocks[child]
        rows = dict(zip(_row_numbers(tokens, block, states), block.rows))
        return (
            block.at if row is None else rows.get(row, next(iter(block.named.values()), block)).at
        )

    return tokens.network([_table(tokens, v, blocks[v], states) for v in states], place)


def _names(tokens: Tokens, words: list[str]) -> list[str]:
    if not PUNCTUATION.isdisjoint(words):
        first = next(i for i, word in enumerate(words) if word in PUNCTUATION)
        at = min(tokens.at - 1, tokens.at - len(words) + first - 1 + (len(words) == 1))
        raise tokens.error(f"expected a name, found {words[first]!r}", at)
    return [word[1:-1] if word[0] == '"' else word for word in words]


def _skip(tokens: Tokens, keyword: str, expected: str) -> None:
    """Pass over a property or an empty statement, which any block may hold."""
    if keyword == "property":
        tokens.until(";")
    elif keyword != ";":
        raise tokens.error(f"expected {expected}, found {keyword[:40]!r}")


def _network(tokens: Tokens) -> None:
    _names(tokens, tokens.until("{"))
    while (keyword := tokens.take("'}'")) != "}":
        _skip(tokens, keyword, "a property or '}'")


def _variable(tokens: Tokens, v: str) -> tuple[str, ...]:
    tokens.expect("{")
    states: list[str] = []
    while (keyword := tokens.take("'}'")) != "}":
        if keyword != "type" or states:
            _skip(tokens, keyword, "one type, a property or '}'")
            continue
        at = tokens.at
        kind = re.fullmatch(r"discrete ?\[ ?([0-9]{1,20}) ?\]", " ".join(tokens.until("{")))
        if not kind:
            raise tokens.error(f"the type of {v!r} must be discrete[n]", at)
        if not 1 <= int(kind[1]) <= MOST_VARIABLES:
            raise tokens.error(f"the limits on states are 1 to {MOST_VARIABLES:,}", at)
        states = _names(tokens, tokens.until("}"))
        if len(states) != int(kind[1]):
            raise tokens.error(f"{v!r} declares {kind[1]} states and lists {len(states)}", at)
        if len(set(states)) < len(states):
            raise tokens.error(f"{v!r} lists the state {repeated(states)!r} twice", at)
    if not states:
        raise tokens.error(f"{v!r} has no type")
    return tuple(states)


def _probability(tokens: Tokens) -> tuple[str, Block]:
    tokens.expect("(")
    at = tokens.at
    header = tokens.until(")")
    if header[1:2] == ["|"]:
        del header[1]
    family = _names(tokens, header)
    if not family or len(set(family)) < len(family):
        raise tokens.error("a probability block names its child, then each parent once", at)
    block = Block(family[1:], [], {}, at)
    tokens.expect("{")
    while (keyword := tokens.take("'}'")) != "}":
        if keyword == "(":
            labels, at = tokens.until(")"), tokens.at
            block.rows.append(Statement(labels, tokens.until(";"), at))
        elif keyword in ("table", "default") and keyword not in block.named:
            at = tokens.at
            block.named[keyword] = Statement([], tokens.until(";"), at)
        else:
            _skip(tokens, keyword, "a row, one table, one default or '}'")
    return family[0], block


def _table(tokens: Tokens, child: str, block: Block, states: dict[str, tuple[str, ...]]) -> Factor:
    """Rows beat the table, and the default fills what is left."""
    family = {v: states[v] for v in (*block.parents, child)}
    shape = [len(names) for names in family.values()]
    cells, size = tokens.reserve(shape, block.at), shape[-1]

    def numbers(statements: list[Statement], each: int) -> Array:
        words: list[str] = []
        for statement in statements:
            words += statement.numbers
            if len(statement.numbers) != each:
                tokens.numbers(statement.numbers, range(statement.at, len(tokens.all)))
                found = len(statement.numbers)
                raise tokens.error(
                    f"{child!r} needs {each} numbers here, not {found}", statement.at
                )
        return tokens.numbers(words, (s.at + i for s in statements for i in range(each)))

    rows = _row_numbers(tokens, block, states)
    if len(set(rows)) < len(rows):
        again = block.rows[len(rows) - 1 - rows[::-1].index(repeated(rows))]
        raise tokens.error(f"{child!r} has the row ({listing(again.labels)}) twice", again.at)
    if not block.named and len(rows) < cells // size:
        given, labels = set(rows), product(*(states[p] for p in block.parents))
        missing = next(row for i, row in enumerate(labels) if i not in given)
        raise tokens.error(f"{child!r} has no row for ({listing(missing)})", block.at)
    values = np.empty((cells // size, size))
    if "default" in block.named:
        values[:] = numbers([block.named["default"]], size)
    if "table" in block.named:  # there the child is the slowest index
        values[:] = numbers([block.named["table"]], cells).reshape(size, -1).T
    values[rows] = numbers(block.rows, size).reshape(-1, size)
    return Factor._trusted(family, values.reshape(shape).copy())


def _row_numbers(tokens: Tokens, block: Block, states: dict[str, tuple[str, ...]]) -> list[int]:
    """Where each labelled row belongs, the first parent being the slowest index."""
    numbers = [0] * len(block.rows)
    for row in block.rows:
        if len(row.labels) != len(block.parents):
            raise tokens.error(
                f"this row needs a state for each of ({listing(block.parents)})",
                row.at - 1 - len(row.labels),
            )
    for i, parent in enumerate(block.parents):
        names = states[parent]
        index = {spelling: j for j, s in enumerate(names) for spelling in (s, f'"{s}"')}
        for row in block.rows:
            if row.labels[i] not in index:
                cause = unknown(row.labels[i].strip('"'), names, f"a state of {parent!r}")
                raise tokens.error(str(cause), row.at - 1)
        numbers = [n * len(names) + index[row.labels[i]] for n, row in zip(numbers, block.rows)]
    return numbers


def write(model: Model) -> str:
    """Labelled rows, which every reader takes the same way, with every digit kept."""
    if not isinstance(model, BayesianNetwork) or not model.states:
        raise FormatError(f"BIF holds a Bayesian network with at least one variable, not {model}.")
    states = {v: [_spelled(state) for state in names] for v, names in model.states.items()}
    lines = ["network unknown {", "}"]
    for v, names in states.items():
        kind = f"  type discrete [ {len(names)} ] {{ {', '.join(names)} }};"
        lines += [f"variable {_spelled(v)} {{", kind, "}"]
    for v, table in model.tables.items():
        parents = ", ".join(map(_spelled, model.parents[v]))
        lines.append(f"probability ( {_spelled(v)}{' | ' + parents if parents else ''} ) {{")
        rows = table.values.reshape(-1, model.sizes[v]).tolist()
        for labels, row in zip(product(*(states[p] for p in model.parents[v])), rows):
            start = f"({', '.join(labels)})" if labels else "table"
            lines.append(f"  {start} {', '.join(map(repr, row))};")
        lines.append("}")
    return "\n".join(lines) + "\n"


def _spelled(name: Any) -> str:
    if not isinstance(name, str) or re.search('["\n\r\ud800-\udfff]', name):
        raise FormatError(
            f"BIF cannot hold the name {name!r}: names are strings with no '\"' or line break."
        )
    return name if re.fullmatch(r"[\w.+-]+", name, re.ASCII) else f'"{name}"'
