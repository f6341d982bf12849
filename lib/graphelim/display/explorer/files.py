"""Reading a file within a widget's memory limit, with errors that name the file."""

from base64 import b64decode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import GraphElimError, TooLarge
from ...formats import EVIDENCE_READERS, GRAPH_READERS, read_evidence, read_graph, read_model
from ...formats.files import extension
from ..live import WIDGET_BYTES
from .subject import MAX_NODES

MAX_UPLOADED = 20 * 2**20  # the reader would refuse a text that is much longer
MAX_READ_BYTES = WIDGET_BYTES - MAX_UPLOADED  # the upload is held while it is read


class Upload:
    """Joins the pieces in which browser/fields.js sends a file, and calls `receive(name, content)`.

    The content is None for a file that is too large. If `receive` returns False, the files chosen
    with this one are dropped: evidence is for its own model.
    """

    def __init__(self, receive: Callable[[str, bytearray | None], bool]) -> None:
        self._receive, self._content, self._accepted = receive, bytearray(), True

    def take(self, name: str, size: int, at: int, is_first: bool, piece: str) -> None:
        self._content[at:] = b64decode(piece)
        if size > MAX_UPLOADED or len(self._content) == size or not piece:
            if self._accepted or is_first:
                self._accepted = self._receive(name, None if size > MAX_UPLOADED else self._content)
            self._content.clear()


def is_evidence(path: Path) -> bool:
    return extension(path) in EVIDENCE_READERS


def read(path: Path) -> Any:
    """The model, graph or evidence in a file."""
    try:
        return _reader(path)(path, max_bytes=MAX_READ_BYTES)
    except TooLarge:
        raise too_large(path) from None


def too_large(path: Path) -> TooLarge:
    call = f"ge.{_reader(path).__name__}({path.name!r})"
    then = "as the evidence of show.explore" if is_evidence(path) else "to show.explore"
    return TooLarge(
        f"{path}: reading this file could take more than a widget's {WIDGET_BYTES >> 20} MiB of "
        f"memory. A cell may use more. Put the file beside the notebook, read it with {call}, "
        f"and give the result {then}, which takes up to {MAX_NODES:,} nodes."
    )


@contextmanager
def naming_file(path: Path) -> Iterator[None]:
    """Prefix the file's name to an error about its contents."""
    try:
        yield
    except GraphElimError as error:
        raise type(error)(f"{path}: {error}") from None


def _reader(path: Path) -> Any:
    if is_evidence(path):
        return read_evidence
    return read_graph if extension(path) in GRAPH_READERS else read_model
