"""The progress bar for long work."""

from typing import Any

PATIENCE = 2  # seconds before a bar appears


def progress_bar(label: str, total: float) -> Any:
    """A bar on standard error that clears itself. TQDM_DISABLE=1 turns it off."""
    from tqdm import tqdm  # quick work never gets here, and need not pay for the import

    shape = "{desc} {percentage:3.0f}% |{bar}| {elapsed}{postfix}"
    return tqdm(desc=label, total=total, delay=PATIENCE, leave=False, bar_format=shape)
