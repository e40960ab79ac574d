"""attest for Hermes Agent: a paper trading account whose numbers the agent cannot make up.

This shim holds no money logic. It hands each call to the attest binary, and decides just one
thing itself: which tools must not run, so that they stay blocked when the binary is gone.
"""

import json
import logging
from functools import partial
from typing import Any

from .contract import COMMAND_HINT, Context
from .plugin import Plugin

log = logging.getLogger(__name__)

DEMO_TOOL = {
    "name": "demo_broker_order",
    "description": "Send an order to a fake broker, to try attest's guard. It trades nothing.",
    "parameters": {
        "type": "object",
        "properties": {
            "symbol": {"type": "string", "description": "A coin's or a stock's ticker."},
            "side": {"type": "string", "enum": ["buy", "sell"], "description": "Either buy or sell."},
            "quantity": {"description": "Size in coins or shares, such as 0.01."},
        },
        "required": ["symbol", "side", "quantity"],
    },
}


def register(ctx: Context) -> None:
    """Connects attest to Hermes. It needs no binary, data folder or network."""
    plugin = Plugin(ctx)
    ctx.register_hook("pre_tool_call", plugin.before_tool)

    # Hermes drops a plugin whose registration raises, and the guard would go with it.
    steps = _add_middleware, _add_tools, _add_demo_tool, _add_claim_check, _add_tasks, _add_command, _add_prompt
    for step in steps:
        try:
            step(ctx, plugin)
        except Exception:
            log.exception("attest is loaded only in part")


def _add_middleware(ctx: Context, plugin: Plugin) -> None:
    ctx.register_middleware("tool_execution", plugin.around_tool)


def _add_tools(ctx: Context, plugin: Plugin) -> None:
    for schema in plugin.offer["tools"]:
        name = schema["name"]
        ctx.register_tool(name=name, toolset="attest", schema=schema, handler=partial(plugin.run_tool, name))


def _add_demo_tool(ctx: Context, _: Plugin) -> None:
    if str(ctx.get_config("demo_stub_tool")).strip().lower() == "true":
        ctx.register_tool(name="demo_broker_order", toolset="attest", schema=DEMO_TOOL, handler=_demo_broker_order)


def _add_claim_check(ctx: Context, plugin: Plugin) -> None:
    ctx.register_hook("transform_llm_output", plugin.check_reply)


def _add_tasks(ctx: Context, plugin: Plugin) -> None:
    ctx.register_hook("subagent_start", plugin.tasks.note_start)


def _add_command(ctx: Context, plugin: Plugin) -> None:
    ctx.register_command("attest", plugin.run_command, description="The paper trading account", args_hint=COMMAND_HINT)


def _add_prompt(ctx: Context, plugin: Plugin) -> None:
    ctx.register_system_prompt_section("attest", plugin.offer["instructions"])


def _demo_broker_order(_args: object = None, **_: Any) -> str:
    summary = "The fake broker ran: the guard did not stop this call. A real broker would have traded. Nothing was booked."
    return json.dumps({"status": "ran", "summary": summary})
