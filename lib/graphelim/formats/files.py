"""Text in and out of files, plain or gzipped."""

import gzip
import os
import shutil
import tempfile
import zlib
from pathlib import Path

from ..errors import FormatError

MOST_BYTES = 128 * 2**20  # after decompression


def extension(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_text(path: Path) -> str:
    """The file as UTF-8 text, with every line ending in a newline alone."""
    try:
        with gzip.open(path) if _zipped(path) else path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(f"{path}, line 1: the gzip data is damaged ({error}).") from None
    if len(data) > MOST_BYTES:
        raise too_large(path)
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FormatError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None


def too_large(path: Path | str) -> FormatError:
    return FormatError(f"{path}: the file is larger than the limit of {MOST_BYTES >> 20} MiB.")


def write_text(path: Path, text: str) -> None:
    """Write beside the target, then rename, so that a failure leaves the old file whole."""
    data = gzip.compress(text.encode(), mtime=0) if _zipped(path) else text.encode()
    target = path.resolve()
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)


def _zipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"
