"""Stands in for Hermes: loads an installed plugin, and calls it with the recording on standard input."""

import json
import runpy
import sys
import threading
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

plugin: dict[str, Any] = runpy.run_path(sys.argv[-1])
callbacks: dict[str, Callable[..., object]] = {}
plugin["register"](SimpleNamespace(register_hook=callbacks.__setitem__))

# A callback that raises, returns something or edits its arguments could change what the agent does.
for callback in callbacks.values():
    assert callback() is None
for line in sys.stdin:
    entry = json.loads(line)
    if entry.get("event") in callbacks:
        assert callbacks[entry["event"]](**entry["payload"]) is None
        assert entry == json.loads(line)

# The plugin's own wait at exit is a second at most, which a busy machine may need more than.
reached = threading.Event()
plugin["_waiting"].put(reached)
reached.wait()
