"""The plugin's settings, kept from the moments in which Hermes' own config.yaml is half saved."""

import contextlib
import time
from collections.abc import Iterable

from .contract import SETTINGS, Context
from .values import is_empty

_KEYS = (*SETTINGS, "account", "binary")
# In seconds, as the binary waits for its own file. The long pause is for a change that drops a setting.
_SHORT_PAUSE, _LONG_PAUSE, _LONGEST_SAVE, _LOOK_INTERVAL = 0.2, 2, 4, 0.01


class SteadySettings:
    """Takes a change only once it has stood still, since Hermes reads an emptied file as one without settings."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._values: dict[str, object] = {}
        self._stamps: dict[str, str] = {}
        # Hermes has just found the plugin enabled in that file, so the start need not wait.
        with contextlib.suppress(Exception):
            self._values = self._look(_KEYS)
            self._stamps = _stamps(self._values)

    def get(self, key: str) -> object:
        """Returns a setting as of the last refresh."""
        return self._values.get(key)

    def refresh(self, keys: Iterable[str] = _KEYS) -> None:
        """Takes up the settings anew if one of these has changed. It raises if they will not stand still."""
        if _stamps(self._look(keys)).items() <= self._stamps.items():
            return
        watched: dict[str, str] = {}
        began = watched_since = time.monotonic()
        while (now := time.monotonic()) - began < _LONGEST_SAVE:
            values = self._look(_KEYS)
            if (stamps := _stamps(values)) != watched:
                watched, watched_since = stamps, now
            dropped = any(is_empty(values[key]) and not is_empty(self.get(key)) for key in _KEYS)
            if now - watched_since >= (_LONG_PAUSE if dropped else _SHORT_PAUSE):
                self._values, self._stamps = values, stamps
                return
            time.sleep(_LOOK_INTERVAL)
        raise TimeoutError("Hermes' settings are being saved, and were still changing after 4 s")

    def _look(self, keys: Iterable[str]) -> dict[str, object]:
        return {key: self._ctx.get_config(key) for key in keys}


def _stamps(values: dict[str, object]) -> dict[str, str]:
    """Returns the values as text, in which NaN equals itself and a map that is changed in place does not."""
    return {key: repr(value) for key, value in values.items()}
