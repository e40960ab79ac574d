"""Keeps the home's config.yaml equal to the plugin's settings in Hermes."""

import hashlib
import json
import logging
import os
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path

from .values import encode, is_empty

log = logging.getLogger(__name__)

_HEADER = "# A copy of plugins.entries.attest.settings in Hermes. Change them there: an edit here is set aside.\n# checksum: {}\n"
_STILL_SECONDS = 5


def update(home: Path, settings: Mapping[str, object]) -> None:
    """Writes the settings unless the file has them already. It raises rather than leave old limits in force."""
    lines = "".join(f"{key}: {encode(value)}\n" for key, value in settings.items() if not is_empty(value))
    wanted = _signed(lines.encode(errors="replace"))
    present = _read(home)
    if present == wanted:
        return
    home.chmod(home.stat().st_mode & 0o700)
    if present.strip() and present != _signed(_body(present)):
        _set_aside(home, present)
    _replace(home / "config.yaml", wanted)


def last_value(home: Path, key: str) -> object:
    """Returns a setting as it was last mirrored, or None."""
    start = f"{key}: ".encode()
    lines = _body(_read(home)).splitlines()
    return next((json.loads(line.removeprefix(start)) for line in lines if line.startswith(start)), None)


def _read(home: Path) -> bytes:
    try:
        return (home / "config.yaml").read_bytes()
    except FileNotFoundError:
        return b""


def _signed(body: bytes) -> bytes:
    """Adds the header, whose checksum tells the shim's own file from one that a person has written."""
    return _HEADER.format(_digest(body)).encode() + body


def _body(text: bytes) -> bytes:
    return text[len(_signed(b"")) :]


def _digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]


def _set_aside(home: Path, text: bytes) -> None:
    """Keeps a hand-written file. The status warns for as long as this folder exists."""
    kept = home / "replaced-config" / f"config-{_digest(text)}.yaml"
    kept.parent.mkdir(exist_ok=True)
    _replace(kept, text)
    log.warning("attest's settings come from Hermes, so a hand-written config.yaml was moved to %s", kept)


def _replace(path: Path, text: bytes) -> None:
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".config-")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(text)
        # The binary waits for a new file to stand still. This one is whole, so it is dated back.
        earlier = time.time() - _STILL_SECONDS
        os.utime(draft, (earlier, earlier))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
