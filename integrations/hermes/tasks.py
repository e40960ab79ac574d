"""Remembers which conversation each delegated task works for."""

import threading
from typing import Any

from .values import text_of

_MAX_TASKS = 10_000
_MAX_DEPTH = 8


class Tasks:
    """The tasks that this process has started. Hermes runs each in a thread, so none outlives it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._parents: dict[str, tuple[str, ...]] = {}

    def note_start(self, parent_session_id: object = None, child_session_id: object = None, **_: Any) -> None:
        """The hook for subagent_start. A child's id says nothing of its parent, and its calls bring no other."""
        parent, child = text_of(parent_session_id), text_of(child_session_id)
        if not child or child == parent:
            return
        with self._lock:
            self._parents[child] = (*self._parents.get(parent, ()), parent)[:_MAX_DEPTH]
            if len(self._parents) > _MAX_TASKS:
                del self._parents[next(iter(self._parents))]

    def parents_of(self, session: str) -> tuple[str, ...]:
        """Returns the sessions that a session works for, starting with the conversation."""
        return self._parents.get(session, ())
