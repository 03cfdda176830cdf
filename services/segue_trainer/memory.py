"""Hands a training's memory back to the system, since the trainer then idles for hours."""

import ctypes
import gc


def release_memory() -> None:
    gc.collect()
    # glibc keeps freed memory for the process unless asked. Other C libraries lack the call.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
