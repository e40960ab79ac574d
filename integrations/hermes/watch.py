"""Decides which tools are guarded, without the binary. The binary's guard has the same rules."""

import contextlib
import re
from collections.abc import Mapping
from functools import lru_cache

from . import mirror, shell
from .contract import TOOLS, find_home
from .steady import SteadySettings
from .values import is_empty, text_of

TOOL, SERVERS, PROGRAMS, PAPER_MODE = "intercept_tool", "intercept_servers", "intercept_commands", "paper_mode"
_NAMING_KEYS = (TOOL, SERVERS, PROGRAMS)
_GUARD_KEYS = (*_NAMING_KEYS, PAPER_MODE, "accounts", "account")

_WORD = re.compile(r"""[^,;:\[\]{}"'\s]+""")
# Hermes cuts an MCP tool's name to 64 characters, the last of them a hash.
_CUT = re.compile(r"(mcp__.{50})_[0-9a-f]{8}")


class Watch:
    """Reads the guard's settings afresh for each call, and remembers the last valid ones."""

    def __init__(self, settings: SteadySettings) -> None:
        self._settings = settings
        self._last_valid: dict[str, list[str]] = {}
        self._in_force: dict[str, list[str]] = {}
        # A setting may be spoilt before the first call.
        with contextlib.suppress(Exception):
            self.repairs()

    def guards(self, tool: str, args: object) -> bool:
        """Tells whether a call must not simply run. It raises if there is no way to know."""
        if tool in TOOLS:
            return False
        try:
            self._settings.refresh(_GUARD_KEYS)
            own = self._account_settings()
            named = {key: self._names(key, self._value(key, own)) for key in _NAMING_KEYS}
            if text_of(self._value(PAPER_MODE, own)).lower() == "false":
                return False
        except Exception:
            if len(self._last_valid) < len(_NAMING_KEYS):
                raise
            named = self._last_valid
        self._in_force = named
        return _matches(tool, named[TOOL], named[SERVERS]) or bool(named[PROGRAMS] and shell.lines(tool, args))

    def is_other_shell_work(self, tool: str, args: object) -> bool:
        """Tells whether a call is watched only as a shell line, and names no guarded program."""
        named = self._in_force
        return bool(named) and not (_matches(tool, named[TOOL], named[SERVERS]) or shell.names(tool, args, named[PROGRAMS]))

    def names(self, tool: str) -> bool:
        """Tells whether a guarded tool is the order tool in intercept_tool, rather than one of a whole server."""
        return _matches(tool, self._names(TOOL, self._value(TOOL, self._account_settings())), [])

    def repairs(self) -> dict[str, object]:
        """Returns, for each malformed setting, the names guarded in its place. The binary warns of such a list."""
        self._settings.refresh(_GUARD_KEYS)
        own = self._account_settings()
        values = {key: self._value(key, own) for key in _NAMING_KEYS}
        guarded = {key: self._names(key, value) for key, value in values.items()}
        malformed = {key: names for key, names in guarded.items() if names and _valid_names(key, values[key]) is None}
        # A plain list of programs would be valid, and so draw no warning.
        return {key: [names] if key == PROGRAMS else names for key, names in malformed.items()}

    def _account_settings(self) -> dict[str, object]:
        own = self._settings.get("accounts")
        if isinstance(own, Mapping):
            account = text_of(self._settings.get("account")).lower() or "default"
            own = next((value for name, value in own.items() if text_of(name).lower() == account), None)
        if isinstance(own, Mapping):
            return {_plain(text_of(key)): value for key, value in own.items() if not is_empty(value)}
        # What cannot be read may have held any of the guard's settings, so each counts as malformed.
        return {} if is_empty(own) else dict.fromkeys((*_NAMING_KEYS, PAPER_MODE), (own,))

    def _value(self, key: str, own: Mapping[str, object]) -> object:
        return own[key] if key in own else self._settings.get(key)

    def _names(self, key: str, value: object) -> list[str]:
        valid = _valid_names(key, value)
        if valid is not None:
            self._last_valid[key] = valid
            return valid
        # The value may be an account's, which must not hide the one for all accounts.
        readings = (value, self._settings.get(key), _mirrored(key))
        found = {name for reading in readings for name in _valid_names(key, reading) or _words(reading)}
        return sorted({*found, *self._last_valid.get(key, ())})


def _valid_names(key: str, value: object) -> list[str] | None:
    """Returns the tools, servers or programs that a setting names, or None if it is malformed."""
    if is_empty(value):
        return []
    if key == TOOL and isinstance(value, str) and _WORD.fullmatch(value.strip()):
        return [value.strip()]
    if key == SERVERS and isinstance(value, Mapping) and all(p is None or isinstance(p, str) for p in value.values()):
        return [text_of(server) for server in value]
    if key == PROGRAMS and (isinstance(value, str) or (isinstance(value, list) and all(isinstance(p, str) for p in value))):
        return _words(value)
    return None


def _mirrored(key: str) -> object:
    """Returns a setting as it was before Hermes last started."""
    try:
        return mirror.last_value(find_home(), key)
    except (OSError, ValueError, ImportError):
        return None


def _words(value: object) -> list[str]:
    if isinstance(value, Mapping):
        return _words(list(value.items()))
    if isinstance(value, list | tuple | set):
        return [word for item in value for word in _words(item)]
    return _WORD.findall(value) if isinstance(value, str) else []


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """Spells a name as Hermes does, and drops the letter case."""
    return re.sub(r"[^A-Za-z0-9]", "_", name).lower()


def _matches(tool: str, names: list[str], servers: list[str]) -> bool:
    tool = _plain(tool)
    stem = cut[1] if (cut := _CUT.fullmatch(tool)) else ""
    return any(_is_named(tool, stem, _plain(name)) for name in names) or any(
        _is_served_by(tool, stem, _plain(server)) for server in servers
    )


def _is_named(tool: str, stem: str, name: str) -> bool:
    if tool == name or (tool.startswith("mcp__") and tool.endswith(f"__{name}")):
        return True
    # What is left of a cut name counts if the whole could have been this one.
    _, separator, start = stem.removeprefix("mcp__").rpartition("__")
    return bool(stem) and (not separator or name.startswith((start, stem)))


def _is_served_by(tool: str, stem: str, server: str) -> bool:
    prefix = f"mcp__{server}__"
    return tool.startswith(prefix) or (bool(stem) and prefix.startswith(stem))
