"""Finds the attest binary and has it answer one request."""

import contextlib
import json
import shutil
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .contract import PROTOCOL, RELEASE
from .values import encode

# Well under the 30 s after which Hermes gives up on a hook and fails every tool for a minute.
DEADLINE_SECONDS = 20.0
_MAX_LINE_BYTES = 32 << 20
_HOW_TO_INSTALL = (
    "The owner can install attest as its README describes and run `attest setup hermes`, "
    "or give its path in plugins.entries.attest.settings.binary"
)


class BinaryError(Exception):
    """The binary gave no usable answer."""


class LostAnswerError(BinaryError):
    """The binary may have acted, but did not say so."""

    def __init__(self, cause: str, order_id: str) -> None:
        super().__init__(cause)
        self.order_id = order_id


class LostChangeError(BinaryError):
    """The binary began to amend or cancel orders or to set exits, and did not say how that ended."""


@dataclass(frozen=True)
class Reply:
    """The binary's answer. `message` is `text` as the hook must word it."""

    text: str
    message: str = ""
    passes: bool = False


def find(chosen: str, home: Path) -> str:
    """Returns the chosen binary, else the one that `attest setup hermes` recorded, else the one on PATH."""
    if chosen:
        if found := shutil.which(Path(chosen).expanduser()):
            return str(found)
        raise BinaryError(f"the setting binary names {chosen}, which is not a program. {_HOW_TO_INSTALL}")
    recorded = ""
    with contextlib.suppress(OSError, ValueError):
        recorded = (home / "binary-path").read_text(encoding="utf-8").strip()
    if found := shutil.which(recorded) or shutil.which("attest"):
        return found
    raise BinaryError(f"the attest binary was not found. {_HOW_TO_INSTALL}")


def ask(program: str, home: Path, request: dict[str, object], deadline: float | None = None) -> Reply:
    """Runs the binary once, for at most the given or the usual number of seconds."""
    deadline = deadline or DEADLINE_SECONDS
    line = encode({"protocol": PROTOCOL, "release": RELEASE, **request}).encode(errors="replace")
    replies, in_time = _run([program, "hermes", "--home", str(home)], line, deadline)
    last = replies[-1] if replies else {}
    if "placing" in last or not (replies or in_time):
        cause = "it stopped before it answered" if in_time else f"it gave no answer in {deadline:g} s"
        if last.get("placing") == "":
            raise LostChangeError(cause)
        raise LostAnswerError(cause, str(last.get("placing", "")))
    if not replies:
        raise BinaryError(
            f"{program} crashed, is not attest, or is of another version than this plugin ({RELEASE}). "
            "The owner can run `attest setup hermes` again and restart Hermes"
        )
    if "fault" in last:
        raise BinaryError(last["fault"])
    return Reply(last["text"], str(last.get("message", "")), last.get("pass") is True)


def _run(command: list[str], request: bytes, deadline: float) -> tuple[list[dict[str, Any]], bool]:
    """Returns the well-formed replies, and whether the program ended before the deadline."""
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    replies: list[dict[str, Any]] = []
    # A thread does the talking, so that the deadline holds whatever keeps the pipes open.
    talker = threading.Thread(target=_talk, args=(process, request, replies), daemon=True)
    talker.start()
    talker.join(deadline)
    in_time = not talker.is_alive()
    process.kill()
    return list(replies), in_time


def _talk(process: subprocess.Popen[bytes], request: bytes, replies: list[dict[str, Any]]) -> None:
    assert process.stdin
    assert process.stdout
    with contextlib.suppress(OSError), process:
        with contextlib.suppress(OSError), process.stdin:
            process.stdin.write(request)
        for _ in range(2):
            if reply := _parse(process.stdout.readline(_MAX_LINE_BYTES)):
                replies.append(reply)


def _parse(line: bytes) -> dict[str, Any] | None:
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return None
    is_ours = isinstance(reply, dict) and reply.get("protocol") == PROTOCOL and isinstance(reply.get("text"), str)
    return reply if is_ours else None
