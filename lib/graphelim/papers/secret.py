"""The random secret from which a course's quizzes are drawn."""

import hashlib
import secrets
from pathlib import Path

from ..errors import GraphElimError
from ..inputs.saving import write_whole


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def read_secret(path: Path) -> str:
    """The file holds the secret and its checksum, so that any damage shows."""
    secret, _, checksum = path.read_text("utf-8-sig", errors="replace").strip().partition(" ")
    if checksum != digest(secret):
        raise GraphElimError(
            f"The secret in {path} is empty or damaged. Restore it from your backup, or delete "
            "the file to have a new one made, which gives other papers."
        )
    return secret


def make_secret(path: Path) -> None:
    secret = secrets.token_hex(32)
    write_whole(path, f"{secret} {digest(secret)}\n".encode())
    path.chmod(0o600)
