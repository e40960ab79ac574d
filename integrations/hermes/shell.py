"""Finds the shell lines in a call. The binary parses them; this is only for when it cannot be asked."""

import re
from collections.abc import Mapping

from .contract import SHELL_ARGUMENTS

_QUOTING = re.compile(r"""\\\n|["'\\]""")


def lines(tool: str, args: object) -> list[str]:
    """Returns the arguments that a shell might run."""
    if not isinstance(args, Mapping):
        return [] if args is None else [str(args)]
    return [str(args[name]) for name in (*SHELL_ARGUMENTS[""], *SHELL_ARGUMENTS.get(tool, ())) if name in args]


def names(tool: str, args: object, programs: list[str]) -> bool:
    """Tells whether a program's name is anywhere in a call's lines, whatever its case, folder and quoting."""
    text = _QUOTING.sub("", "\n".join(lines(tool, args))).lower()
    return any(re.split(r"[/\\]", program.lower())[-1].removesuffix(".exe") in text for program in programs)
