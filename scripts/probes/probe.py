#!/usr/bin/env python3
"""Uneven work for an exported loop, and a record of its presents: see scripts/judge-presents."""

import itertools
import sys
import time

FRAMES = itertools.count()


def work() -> int:
    started = time.monotonic_ns()
    end = started + (1 + next(FRAMES) * 3 % 7) * 1_000_000
    while time.monotonic_ns() < end:
        pass
    return started


def present(started: int) -> None:
    print(started, time.monotonic_ns(), file=sys.stderr)
