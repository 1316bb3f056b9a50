#!/usr/bin/env python3
"""Uneven work for an exported loop, and a record of its presents: see scripts/judge-presents."""

import sys
import time

frame = 0


def work() -> int:
    global frame
    started = time.monotonic_ns()
    end = started + (1 + frame * 3 % 7) * 1_000_000
    frame += 1
    while time.monotonic_ns() < end:
        pass
    return started


def present(started: int) -> None:
    print(started, time.monotonic_ns(), file=sys.stderr)


def is_frame(number: int) -> bool:
    """Whether this is the frame `number`. The game pauses for half a second in frame 90."""
    if frame == number == 90:
        time.sleep(0.5)
    return frame == number
