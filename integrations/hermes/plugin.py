"""The callbacks that Hermes runs. None may raise: Hermes would swallow that and run the real tool."""

import asyncio
import contextlib
import hashlib
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import cached_property
from typing import Any

from . import binary, failures, mirror
from .binary import BinaryError, LostAnswerError, LostChangeError, Reply
from .contract import OFFERS, SETTINGS, Context, find_home
from .steady import SteadySettings
from .tasks import Tasks
from .values import encode, is_empty, text_of
from .watch import Watch

log = logging.getLogger(__name__)

# Without one of these or a ledger, the account will open as a spot account.
_MAY_MEAN_ANOTHER_MARKET = "market", "accounts", "server_url", "database_url"
# Hermes drops a plugin, and so its guard, that takes 10 s to register.
_MARKET_DEADLINE_SECONDS = 3.0


class Plugin:
    """attest in one profile of Hermes."""

    def __init__(self, ctx: Context) -> None:
        self._settings = SteadySettings(ctx)
        self._watch = Watch(self._settings)
        self.tasks = Tasks()
        # The call that the middleware is letting through, which the hook need not judge again.
        self._passing: ContextVar[tuple[object, object] | None] = ContextVar("attest_passing", default=None)

    @cached_property
    def offer(self) -> dict[str, Any]:
        """The instructions and tools for the account's market, or for spot if that cannot be found out."""
        try:
            is_set = any(not is_empty(self._settings.get(key)) for key in _MAY_MEAN_ANOTHER_MARKET)
            if is_set or (find_home() / "attest.db").exists():
                return OFFERS[self._ask("market", {}, _MARKET_DEADLINE_SECONDS).text]
        except Exception as cause:
            log.debug("attest could not tell the account's market: %s", cause)
        return OFFERS["spot"]

    def around_tool(self, tool_name: str, args: object, next_call: Callable[[object], object], **ids: Any) -> object:
        """The middleware: a guarded call gets attest's answer as its normal result."""
        if reply := self._intercept(tool_name, args, ids):
            return reply.text
        token = self._passing.set((tool_name, ids.get("tool_call_id")))
        try:
            return next_call(args)
        finally:
            self._passing.reset(token)

    def before_tool(self, tool_name: str = "", args: object = None, **ids: Any) -> dict[str, str] | None:
        """The hook: the backstop for a call that did not meet the middleware."""
        if self._passing.get() == (tool_name, ids.get("tool_call_id")):
            return None
        reply = self._intercept(tool_name, args, ids)
        return {"action": "block", "message": reply.message} if reply else None

    def run_tool(self, tool: str, args: object = None, **ids: Any) -> str:
        """Carries out one of attest's own tools."""
        retry_id = _retry_id(tool, args, ids)
        try:
            return self._ask("tool", ids, tool=tool, arguments=args, retry_id=retry_id).text
        except LostChangeError as cause:
            return encode(failures.of_change(cause))
        except Exception as cause:
            if isinstance(cause, LostAnswerError) and tool == "paper_order":
                return encode(failures.of_order(cause, args, retry_id))
            return failures.of_tool(cause)

    def run_command(self, raw_args: str = "") -> str | Awaitable[str]:
        """Carries out /attest. The gateway calls this on its event loop, which must not wait for the binary."""
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return self._run_command(raw_args)
        return asyncio.to_thread(self._run_command, raw_args)

    def _run_command(self, raw_args: str) -> str:
        try:
            return self._ask("command", {"session_id": "/attest"}, text=text_of(raw_args)).text
        except Exception as cause:
            return f"attest: {failures.describe(cause)}."

    def check_reply(self, response_text: str = "", **ids: Any) -> str | None:
        """Adds the claim check's notes. Without any it returns None, which leaves other plugins their turn."""
        try:
            notes = self._ask("reply", ids, text=response_text).text
        except Exception as cause:
            log.info("attest did not check a reply: %s", cause)
            return None
        return f"{response_text}\n\n{notes}" if notes else None

    def _intercept(self, tool: str, args: object, ids: dict[str, Any]) -> Reply | None:
        """Returns what answers in place of a tool, or None if it may run."""
        try:
            return self._simulate(tool, args, ids) if self._watch.guards(tool, args) else None
        except Exception as cause:
            # A lost binary must not take the whole terminal with it.
            with contextlib.suppress(Exception):
                if self._watch.is_other_shell_work(tool, args):
                    return None
            return failures.of_blocked_call(cause, tool)

    def _simulate(self, tool: str, args: object, ids: dict[str, Any]) -> Reply | None:
        retry_id = _retry_id(tool, args, ids)
        try:
            reply = self._ask("guard", ids, tool=tool, arguments=args, retry_id=retry_id)
        except LostChangeError as cause:
            return failures.of_lost_call(tool, failures.of_change(cause))
        except LostAnswerError as cause:
            if not (cause.order_id or self._watch.names(tool)):
                raise  # A server's tool may be a read, and the binary announced no order.
            return failures.of_lost_call(tool, failures.of_order(cause, args, retry_id))
        if reply.passes:
            return None
        if not (reply.text.strip() and reply.message.strip()):
            # Hermes would take an empty message as permission to run the tool.
            raise BinaryError("its answer was empty")
        return reply

    def _ask(self, kind: str, ids: dict[str, Any], deadline: float | None = None, /, **details: object) -> Reply:
        home = find_home()
        self._settings.refresh()
        setting = self._settings.get
        try:
            mirror.update(home, {key: setting(key) for key in SETTINGS} | self._watch.repairs())
        except OSError as cause:
            raise BinaryError(f"the settings cannot be copied to {home}, so the limits there may be old ({cause})") from cause
        session = text_of(ids.get("session_id"))
        who = {"account": text_of(setting("account")), "session": session, "parents": self.tasks.parents_of(session)}
        request = {"kind": kind, **who, **details}
        return binary.ask(binary.find(text_of(setting("binary")), home), home, request, deadline)


def _retry_id(tool: str, args: object, ids: dict[str, Any]) -> str:
    """Returns an order id that is the same each time Hermes shows the same call, or a new one if the call has no id."""
    # Some models give every call the same id, so the model's response and the call itself count too.
    place = [text_of(ids.get(key)) for key in ("session_id", "turn_id", "api_request_id")]
    call = [ids.get("tool_call_id") or secrets.token_hex(), tool, repr(args)]
    return "hermes-" + hashlib.sha256(ascii(place + call).encode()).hexdigest()[:24]
