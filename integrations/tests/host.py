"""A stand-in for Hermes. `go test ./internal/door/hermes` supplies the binary and an exchange on loopback."""

import contextvars
import importlib.util
import json
import os
import subprocess
import sys
import tempfile
import types
import unittest
import uuid
from pathlib import Path
from unittest import mock

BINARY = os.environ["ATTEST_BINARY"]
EXCHANGE = os.environ["ATTEST_EXCHANGE"]
BUY = {"symbol": "BTC", "side": "buy", "quantity": "0.01"}
REAL = "the real tool ran"

serving = contextvars.ContextVar("serving")
sys.modules["plugins"] = types.ModuleType("plugins")
sys.modules["plugins.plugin_storage"] = types.SimpleNamespace(plugin_data_dir=lambda _: serving.get().home)


def load_shim(folder):
    name = f"hermes_plugins_attest_{uuid.uuid4().hex}"
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py", submodule_search_locations=[str(folder)])
    sys.modules[name] = shim = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(shim)
    return shim


class Profile:
    """One profile with the plugin installed. An exception from the plugin is left to fail the test."""

    def __init__(self, folder, **settings):
        folder.mkdir()
        self.env = {**os.environ, "HERMES_HOME": str(folder), "XDG_DATA_HOME": str(folder / "user"), "ATTEST_HOME": ""}
        self.home, self.plugin = folder / "plugin-data" / "attest", folder / "plugins" / "attest"
        self.settings = {f"{venue}_url": EXCHANGE for venue in ("okx", "kraken", "binance")}
        self.settings.update({"intercept_tool": "place_order", "dedupe_window_seconds": 0, **settings})
        subprocess.run([BINARY, "setup", "hermes"], env=self.env, check=True, capture_output=True)
        self.restart()

    def restart(self):
        self.tools, self.hooks, self.middleware, self.commands, self.prompt = {}, {}, {}, {}, {}
        self.schemas = {}
        serving.set(self)
        self.shim = load_shim(self.plugin)
        # Most tests change a setting, and only one is about the wait that follows.
        self.pauses = mock.patch.multiple(self.shim.steady, _SHORT_PAUSE=0, _LONG_PAUSE=0)
        self.pauses.start()
        self.shim.register(self)

    def get_config(self, key, default=None):
        return self.settings.get(key, default)

    def register_tool(self, name, toolset, schema, handler):
        self.tools[name], self.schemas[name] = handler, schema

    def register_hook(self, name, callback):
        self.hooks[name] = callback

    def register_middleware(self, name, callback):
        self.middleware[name] = callback

    def register_command(self, name, handler, description="", args_hint=""):
        self.commands[name] = handler

    def register_system_prompt_section(self, name, content):
        self.prompt[name] = content

    def by_hook(self, tool, args, session="chat", call=None, **ids):
        """Returns what the model is shown when the middleware is not there."""
        serving.set(self)
        verdict = self.hooks["pre_tool_call"](tool_name=tool, args=args, session_id=session, tool_call_id=call, **ids)
        if verdict and verdict["action"] == "block" and verdict["message"]:
            return verdict["message"]
        return self.tools[tool](args, session_id=session) if tool in self.tools else REAL

    def call(self, tool, args, session="chat", call=None, **ids):
        serving.set(self)
        return self.middleware["tool_execution"](
            tool_name=tool,
            args=args,
            next_call=lambda args: self.by_hook(tool, args, session, call, **ids),
            session_id=session,
            tool_call_id=call,
            **ids,
        )

    def result(self, tool, args, **ids):
        return json.loads(self.call(tool, args, **ids))

    def command(self, text):
        serving.set(self)
        return self.commands["attest"](text)

    def reply(self, text, session="chat"):
        serving.set(self)
        return self.hooks["transform_llm_output"](response_text=text, session_id=session, platform="cli")

    def delegate(self, parent, child):
        self.hooks["subagent_start"](parent_session_id=parent, child_session_id=child, child_goal="Trade.")

    def status(self):
        """Returns the account as the command line sees it."""
        return json.loads(subprocess.run([BINARY, "status", "--json"], env=self.env, check=True, capture_output=True).stdout)


class Case(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="attest's café ")))
        self.hermes = Profile(self.scratch / "hermes")

    def use_script(self, script):
        """Puts a shell script in the binary's place."""
        if os.name == "nt":
            self.skipTest("needs a POSIX shell")
        path = self.scratch / uuid.uuid4().hex
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.hermes.settings["binary"] = str(path)

    def shorten_deadline(self, seconds):
        return mock.patch.object(self.hermes.shim.binary, "DEADLINE_SECONDS", seconds)

    def assert_stopped(self, args=BUY, saying="nothing was sent to", tool="place_order"):
        for route in (self.hermes.call, self.hermes.by_hook):
            self.assertIn(saying, route(tool, args))
