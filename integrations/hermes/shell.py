"""Finds the shell lines in a call. The binary parses them; this is only for when it cannot be asked."""

import re
from collections.abc import Mapping

from .contract import PROGRAM_NAMES, SHELL_ARGUMENTS

_QUOTING = re.compile(r"""\\\n|["'\\]""")
_ESCAPE = re.compile(r"\\[nrt]")
_WORD = re.compile(r"\w+")


def lines(tool: str, args: object) -> list[str]:
    """Returns the arguments that a shell might run."""
    if not isinstance(args, Mapping):
        return [] if args is None else [str(args)]
    return [str(args[name]) for name in (*SHELL_ARGUMENTS[""], *SHELL_ARGUMENTS.get(tool, ())) if name in args]


def names(tool: str, args: object, programs: list[str]) -> bool:
    """Tells whether a call's lines have a program's name or alias, whatever its case, folder and quoting."""
    text = "\n".join(lines(tool, args)).lower()
    words = set(_WORD.findall(f"{text} {_QUOTING.sub('', text)} {_ESCAPE.sub(' ', text)}"))
    listed = {re.split(r"[/\\]", program.lower())[-1].removesuffix(".exe") for program in programs}
    wanted = listed.union(*(same for same in PROGRAM_NAMES if listed.intersection(same)))
    return any(words.issuperset(_WORD.findall(name)) for name in wanted)
