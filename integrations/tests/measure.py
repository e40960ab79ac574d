"""Prints the nanoseconds that the plugin adds to N calls of one kind. The Go benchmarks run it."""

import sys
import tempfile
import time
from pathlib import Path

from host import Profile

kind, count = sys.argv[1], int(sys.argv[2])
with tempfile.TemporaryDirectory() as scratch:
    hermes = Profile(Path(scratch) / "hermes", intercept_servers={"broker": "okx"})
    read = hermes.get_config

    def read_as_slowly_as_hermes(key, default=None):
        done = time.perf_counter_ns() + 30_000
        while time.perf_counter_ns() < done:
            pass
        return read(key, default)

    hermes.get_config = read_as_slowly_as_hermes
    step = {"tool": lambda: hermes.call("web_search", {"query": "x"}), "reply": lambda: hermes.reply("Your equity is $1.")}[kind]
    start = time.perf_counter_ns()
    for _ in range(count):
        step()
    print(time.perf_counter_ns() - start)
