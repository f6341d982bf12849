"""The progress bar for long work."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NoReturn, Protocol, TypeVar

if TYPE_CHECKING:
    from tqdm import tqdm

PATIENCE = 2  # seconds before a bar appears
LONG_WORK = 2**28  # cells; less is over before then


class Work(Protocol):
    @property
    def cells(self) -> int: ...


W = TypeVar("W", bound=Work)


def progress_bar(label: str, total: float) -> "tqdm[NoReturn]":
    """A bar on standard error that clears itself. TQDM_DISABLE=1 turns it off."""
    from tqdm import tqdm  # quick work never gets here, and need not pay for the import

    shape = "{desc} {percentage:3.0f}% |{bar}| {elapsed}{postfix}"
    return tqdm(desc=label, total=total, delay=PATIENCE, leave=False, bar_format=shape)


def with_progress(steps: Sequence[W], label: str) -> Iterable[W]:
    """The steps, followed by a bar if they will take long."""
    work = 0
    for step in steps:
        work += step.cells
    return steps if work < LONG_WORK else _followed(steps, label)


def _followed(steps: Sequence[W], label: str) -> Iterator[W]:
    with progress_bar(label, len(steps)) as bar:
        for step in steps:
            yield step
            bar.update(1)
