"""Timing pages over HTTP, one request at a time."""

import time
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from http.client import HTTPConnection
from statistics import quantiles


@dataclass
class Timing:
    milliseconds: list[float] = field(default_factory=list)
    pages: list[bytes] = field(default_factory=list)

    def percentile(self, rank: int) -> float:
        return quantiles(self.milliseconds, n=100)[rank - 1]

    def __str__(self) -> str:
        return f"{self.percentile(50):.1f} / {self.percentile(95):.1f}"

    def ratio_to(self, other: "Timing") -> str:
        return " / ".join(f"{self.percentile(rank) / other.percentile(rank):.2f}" for rank in (50, 95))


def time_pages(ports: Sequence[int], urls: Sequence[str], warm_up: int) -> list[Timing]:
    """Each address goes to every server in turn, so that a busy moment of the machine falls on them all."""
    timings = [Timing() for _ in ports]
    with ExitStack() as stack:
        servers = [stack.enter_context(closing(HTTPConnection("127.0.0.1", port))) for port in ports]
        for turn, url in enumerate(urls):
            for offset in range(len(ports)):
                which = (turn + offset) % len(ports)  # none is always the first
                started = time.perf_counter()
                page = _get(servers[which], url)
                if turn >= warm_up:
                    timings[which].milliseconds.append((time.perf_counter() - started) * 1000)
                    timings[which].pages.append(page)
    return timings


def _get(connection: HTTPConnection, url: str) -> bytes:
    connection.request("GET", url)
    response = connection.getresponse()
    if response.status != 200:
        raise RuntimeError(f"{url} gave {response.status} on port {connection.port}")
    return response.read()
