"""Starting one of our own modules in a process of its own."""

import os
import subprocess
import sys
from pathlib import Path
from typing import Any


def start_module(module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
    # -P keeps the current folder, which may hold anything, off the module path.
    search_path = filter(None, [str(Path(__file__).parents[1]), os.getenv("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(search_path)}
    return subprocess.Popen([sys.executable, "-P", "-m", module, *arguments], env=environment, **options)
