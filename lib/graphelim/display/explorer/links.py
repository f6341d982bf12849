"""A drawing and a page in a link's fragment: JSON, compressed by zlib, in URL-safe base 64."""

import json
import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

from ...errors import FormatError, TooLarge
from .drawings import Drawing, from_content, refusing, to_content

PLAYGROUND, FRAGMENT = "notebooks/playground.html", "network="
MAX_UNPACKED = 2**19  # bytes. Packed and encoded, that is within what browsers take
DAMAGED = "This link is damaged, or was cut short. Ask for it again"


def write(drawing: Drawing, page: str) -> str:
    content = to_content(drawing.draft) | {"name": drawing.name, "page": page}
    if len(data := json.dumps(content, separators=(",", ":")).encode()) > MAX_UNPACKED:
        raise TooLarge(f"A link holds at most {MAX_UNPACKED >> 10} KiB. Download a file instead.")
    packed = urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    return f"{PLAYGROUND}#{FRAGMENT}{packed}"


def read(link: str) -> tuple[Drawing, str]:
    """The drawing, which has no file yet, and the page."""
    if not (found := re.search(rf"#{FRAGMENT}([-\w]*)", "".join(link.split()), re.ASCII)):
        raise FormatError(f"That is not a link to a network, which has #{FRAGMENT} in it.")
    unpacker = zlib.decompressobj()
    try:  # the checksum ends the data, so that anything after it does no harm
        text = found[1] + "A" * (-len(found[1]) % 4)
        data = unpacker.decompress(urlsafe_b64decode(text), MAX_UNPACKED + 1)
    except zlib.error:
        raise FormatError(f"{DAMAGED}.") from None
    if len(data) > MAX_UNPACKED:
        raise TooLarge(f"This link unpacks to more than the limit of {MAX_UNPACKED >> 10} KiB.")
    if not unpacker.eof:
        raise FormatError(f"{DAMAGED}.")
    with refusing("This link does not hold a network"):
        content = json.loads(data)
        return Drawing(from_content(content), content["name"]), str(content["page"])
