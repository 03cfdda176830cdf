"""Hands the memory of a backlog or a training back to the system."""

import ctypes
import gc


def release_memory() -> None:
    gc.collect()
    # glibc keeps freed memory for the process unless asked. Other C libraries lack the call.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
