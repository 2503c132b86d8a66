import os
import sys
from contextlib import suppress
from typing import Any

from portal import background
from portal.management.base import MilepostCommand


class Command(MilepostCommand):
    help = "Do background work until standard input closes. `serve` starts this, so it ends when `serve` does."

    def handle(self, **_: Any) -> None:
        background.start()
        with suppress(KeyboardInterrupt):
            sys.stdin.read()
        os._exit(0)  # without waiting for the threads: an unfinished job is taken up again
