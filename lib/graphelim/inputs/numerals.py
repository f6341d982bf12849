"""Reading a number that a person typed or pasted, for the drills and the editor."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple
from unicodedata import normalize

from ..errors import GraphElimError

DECIMAL = re.compile(r"[-+]?(\d{1,30}([.,]\d{0,60})?|[.,]\d{1,60})(e[-+]?\d{1,3})?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Numeral(NamedTuple):
    """A value, and how precisely it was written. A fraction is exact, and has no `figures`."""

    value: float
    figures: int | None = None  # significant ones
    unit: float = 0  # of the last decimal place


def read_number(text: str) -> Numeral:
    """A decimal with a point or a comma and any exponent, a fraction, or a percentage.

    >>> [read_number(x).value for x in ["6.844e-1", "0,86", "1 / 4", "40 %", "−2"]]
    [0.6844, 0.86, 0.25, 0.4, -2.0]
    """
    typed = text.strip()
    text = re.sub("½|[¼¾⅐-⅞]", lambda x: " " + normalize("NFKC", x[0]), typed)
    text = text.lower().translate(str.maketrans("−⁄．，％／", "-/.,%/"))
    parts = [part.strip() for part in text.removesuffix("%").split("/")]
    if len(parts) > 2 or not all(map(DECIMAL.fullmatch, parts)):
        raise GraphElimError(f"“{typed[:30]}” is not a number such as 0.25, 1/4, 25% or 2.5e-1.")
    for part in filter(THOUSANDS.fullmatch, parts):
        either = f"{part.replace(',', '')} or {part.replace(',', '.')}"
        raise GraphElimError(f"“{part}” could mean {either}. Type one of those.")
    top, *bottom = (Decimal(part.replace(",", ".")) for part in parts)
    scale = Fraction(bottom[0] if bottom else 1) * (100 if text.endswith("%") else 1)
    if not scale:
        raise GraphElimError(f"“{typed[:30]}” divides by zero.")
    value = Fraction(top) / scale
    if value and not 1e-300 <= abs(value) <= 1e300:
        raise GraphElimError(f"“{typed[:30]}” is not between 1e-300 and 1e300 in size.")
    if bottom:
        return Numeral(float(value))
    _, digits, exponent = top.as_tuple()
    return Numeral(float(value), len(digits), 10.0 ** min(int(exponent), 300) / int(scale))


def pasted_cells(text: str) -> list[list[str]]:
    """The rows of a spreadsheet's clipboard, or of numbers with spaces or commas between them.

    >>> pasted_cells("0,9\\t0,1\\r\\n\\t1\\r\\n"), pasted_cells("0.9,0.1\\n0.2 0.8")
    ([['0,9', '0,1'], ['', '1']], [['0.9', '0.1'], ['0.2', '0.8']])
    """
    lines = text.rstrip("\r\n").splitlines()
    is_headed_column = text[:1].isalpha() and all(DECIMAL.fullmatch(x.strip()) for x in lines[1:])
    if "\t" in text or is_headed_column:
        return [[cell.strip() for cell in line.split("\t")] for line in lines]
    between = r"\s*[,;]\s*|\s+" if "." in text else r"\s*;\s*|,?\s+"
    return [re.split(between, re.sub(r"\s*(/)\s*|\s+(%)", r"\1\2", x.strip())) for x in lines]
