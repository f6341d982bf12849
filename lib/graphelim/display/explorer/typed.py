"""Reading what is typed or pasted on the Edit page: a graph, a list of states, and a table."""

import csv
import re
from collections.abc import Iterable, Sequence
from io import StringIO
from itertools import product
from math import nan

from ...drawing.notation import counted, names
from ...errors import GraphElimError
from ...inputs.numerals import pasted_cells, read_number
from .canvas import arranged, with_node
from .draft import Draft

SIGNS = {"->": "->", "-->": "->", "→": "->", "<-": "<-", "<--": "<-", "←": "<-"}
SIGNS |= dict.fromkeys(["--", "---", "–", "—"], "--")
TOKEN = re.compile(r'("[^"\n]*"|“[^”\n]*”|<?-{2,}>?|<->?|->|[→←–—,;\n])')
EXAMPLE = "Write arrows as in A -> C <- B, or undirected edges as in A -- B."


def with_graph(draft: Draft, text: str) -> Draft:
    """Add the nodes and edges of a text such as `A -> C <- B; D`."""
    chains, old = _chains(text), draft.states
    signs = {sign for chain in chains for sign in chain[1::2]}
    if signs and not draft.graph.size() and draft.directed == ("--" in signs):
        draft = draft.undirected() if draft.directed else draft.with_arrows()
    if signs and ("--" in signs if draft.directed else signs != {"--"}):
        raise GraphElimError("A drawing's edges are all arrows, -> or <-, or all undirected, --.")
    for chain in chains:
        for v in chain[::2]:
            draft = draft if v in draft.states else with_node(draft, v)
        for u, sign, v in zip(chain[::2], chain[1::2], chain[2::2]):
            draft = draft.connect(v, u) if sign == "<-" else draft.connect(u, v)
    return arranged(draft, [v for v in draft.states if v not in old])


def _chains(text: str) -> list[list[str]]:
    """Each statement, as names with a sign between every two."""
    groups: list[list[list[str]]] = [[[]]]  # between semicolons, and within those between commas
    for token in filter(None, (x.strip(" \t\r") for x in TOKEN.split(text))):
        chain, is_quoted = groups[-1][-1], bool(re.fullmatch('["“].+["”]', token))
        if token in ";\n":
            groups.append([[]])
        elif token == ",":
            groups[-1].append([])
        elif len(chain) % 2 and token in SIGNS:
            chain.append(SIGNS[token])
        elif (
            len(chain) % 2 or token in SIGNS or not is_quoted and re.search(r'[<>="{}]| - ', token)
        ):
            raise GraphElimError(
                f"“{token[:40]}” was not expected. {EXAMPLE} Put a name with such signs in quotes."
            )
        else:
            chain.append(token[1:-1] if is_quoted else token)
    for group in groups:
        if any(chain and not len(chain) % 2 for chain in group):
            raise GraphElimError(f"An edge lacks its second node. {EXAMPLE}")
        if (lone := [x[0] for x in group if len(x) == 1]) and any(x[1:] for x in group):
            raise GraphElimError(
                f"Does {lone[0]} share the edge beside it? If so, write its edge out, as in "
                "A -> C, B -> C. If not, set it apart with a semicolon."
            )
    return [chain for group in groups for chain in group if chain]


def read_states(text: str) -> list[str]:
    return [state.strip() for state in next(csv.reader([text], skipinitialspace=True))]


def listed(states: Iterable[str]) -> str:
    """States with commas between them. One that has a comma or a quote is quoted."""

    def quoted(state: str) -> str:
        csv.writer(text := StringIO(), lineterminator="").writerow([state])
        return text.getvalue()

    return ", ".join(map(quoted, states))


def entry(text: str) -> float:
    return read_number(text).value if text.strip() else nan


def with_pasted(draft: Draft, i: int, row: int, column: int, text: str) -> Draft:
    """Paste into a table, from this cell on. Rows and columns that have labels follow those."""
    table, cells = draft.tables[i], pasted_cells(text)
    *parents, child = table.scope
    (height, width), states = table.rows.shape, draft.states[child]
    if len({*map(len, cells)}) > 1:
        raise GraphElimError("The pasted rows differ in length.")
    if (
        height == 1 < width == len(cells)
        and sum(map(_is_entry, cells[-1])) == 1
        and _is_entry(cells[0][-1])
    ):
        cells = [[*line] for line in zip(*cells)]  # a column for the only row
    is_labelled = len(cells[0]) == len(parents) + width or not _is_entry(cells[-1][0])
    labels, order = len(parents) if is_labelled else 0, parents
    columns = [*range(0 if labels else column, width + len(cells[0]))][: len(cells[0]) - labels]
    header = cells[0][labels:]
    if not all(map(_is_entry, header)) or len(cells) == height + 1 and {*header} <= {*states}:
        columns = [_place(x, child, states) for x in header]
        order = [parents[_place(x, "", parents)] for x in cells[0][:labels] if x] or parents
        cells, row = cells[1:], 0 if len(cells) == height + 1 else row
    elif labels and len(columns) < width:
        raise GraphElimError(f"Which states of {child} are these for? Paste them with a heading.")
    rows = [*range(row, row + len(cells))]
    if labels:
        every = {
            x: k for k, x in enumerate(product(*(range(len(draft.states[v])) for v in parents)))
        }
        if sorted(order) != sorted(parents):
            raise GraphElimError(f"The first pasted columns must be {names(parents)}.")
        at = [{v: _place(x, v, draft.states[v]) for v, x in zip(order, line)} for line in cells]
        rows = [every[*(found[v] for v in parents)] for found in at]
    if not rows or not columns or max(rows) >= height or max(columns) >= width:
        size = f"{counted(len(rows), 'row')} of {len(columns)}"
        raise GraphElimError(
            f"The pasted table has {size}, which do not fit from this cell on: "
            f"{draft.title(table)} has {counted(height, 'row')} of {width}."
        )
    if len({*rows}) < len(rows) or len({*columns}) < len(columns):
        raise GraphElimError("The pasted table has two rows or columns with the same label.")
    if len(columns) == width - 1 and draft.directed:  # the other column follows from these
        [rest] = {*range(width)} - {*columns}
        draft = draft.with_entries(i, {(k, rest): nan for k in rows})
    values = (entry(x) for line in cells for x in line[labels:])
    return draft.with_entries(i, dict(zip(product(rows, columns), values)))


def _is_entry(text: str) -> bool:
    return not text or bool(re.match(r"[-−+.,\d]", text))


def _place(label: str, v: str, choices: Sequence[str]) -> int:
    """Which choice a label such as "yes", "Rain = yes" or "P(yes)" names."""
    bare = re.sub(
        rf"(?i)^{re.escape(v)} *= *", "", re.sub(r"(?i)^p\((.*?) *(\|.*)?\)$", r"\1", label)
    )
    for same in str, str.casefold:
        wanted = {same(label), same(bare)}
        if len(found := [k for k, x in enumerate(choices) if same(x) in wanted]) == 1:
            return found[0]
    raise GraphElimError(
        f"The pasted label “{label[:40]}” is not one of {names(choices)}. Lay the table out "
        "as it is here, with a column for each of the node's states."
    )
