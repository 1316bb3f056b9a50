#!/usr/bin/env python3
"""A loop in Python, held to a frame rate through ctypes.

Usage: examples/game_loop.py PATH/TO/libtickscope.so [FPS]
"""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_int64, c_void_p

FRAMES = 120

library = ctypes.CDLL(sys.argv[1])
library.tickscope_status_message.argtypes = [c_int]
library.tickscope_status_message.restype = c_char_p
library.tickscope_limiter_new.argtypes = [c_double, POINTER(c_void_p)]
library.tickscope_limiter_wait.argtypes = [c_void_p, POINTER(c_int64)]
library.tickscope_limiter_free.argtypes = [c_void_p]
library.tickscope_limiter_free.restype = None


def check(status: int) -> None:
    if status != 0:
        sys.exit(f"tickscope: {library.tickscope_status_message(status).decode()}")


def main() -> None:
    fps = float(sys.argv[2]) if len(sys.argv) > 2 else 120
    limiter, elapsed_ns, total_ns = c_void_p(), c_int64(), 0
    check(library.tickscope_limiter_new(fps, byref(limiter)))
    try:
        for _ in range(FRAMES):
            # Read input, update, draw and present here. Other Python threads run during the wait.
            check(library.tickscope_limiter_wait(limiter, byref(elapsed_ns)))
            total_ns += elapsed_ns.value
    finally:
        library.tickscope_limiter_free(limiter)
    print(f"{FRAMES} frames at {FRAMES * 1e9 / total_ns:.2f} fps")


main()
