"""What the shim relies on: the tables of the attest binary, and Hermes' plugin context."""

import json
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

_TABLES = json.loads(Path(__file__).with_name("contract.json").read_bytes())

PROTOCOL: int = _TABLES["protocol"]
RELEASE: str = _TABLES["release"]
COMMAND_HINT: str = _TABLES["command_hint"]
SETTINGS: list[str] = _TABLES["settings"]
SHELL_ARGUMENTS: dict[str, list[str]] = _TABLES["shell_arguments"]
PROGRAM_NAMES: list[list[str]] = _TABLES["program_names"]
# By market: the instructions and the tools that a model is given.
OFFERS: dict[str, dict[str, Any]] = _TABLES["offers"]
TOOLS: set[str] = {tool["name"] for tool in OFFERS["spot"]["tools"]}


class Context(Protocol):
    """The part of Hermes' PluginContext that the shim uses."""

    def get_config(self, key: str, default: object = None) -> object: ...
    def register_tool(self, name: str, toolset: str, schema: dict[str, Any], handler: Callable[..., str]) -> object: ...
    def register_hook(self, name: str, callback: Callable[..., object], /) -> object: ...
    def register_middleware(self, name: str, callback: Callable[..., object], /) -> object: ...
    def register_command(self, name: str, handler: Callable[..., object], description: str, args_hint: str) -> object: ...
    def register_system_prompt_section(self, name: str, content: str, /) -> object: ...


def find_home() -> Path:
    """Returns the data folder of the profile being served, which can differ from call to call."""
    return Path(import_module("plugins.plugin_storage").plugin_data_dir("attest"))
