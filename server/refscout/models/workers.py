"""Spreading model calls over the cores, without taking the machine from its user."""

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

MAX_WORKERS = 8
BULK = 16  # more calls than this are indexing; fewer are a request that somebody waits for

_NICENESS = 10
_WINDOWS_BELOW_NORMAL = -1
_MACOS_UTILITY = 0x11


def run_on_cores(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    if len(items) == 1:
        return [work(items[0])]
    usable = getattr(os, "sched_getaffinity", None)
    cores = len(usable(0)) if usable else os.cpu_count() or 1
    start = _give_way if len(items) > BULK else None
    with ThreadPoolExecutor(min(cores, MAX_WORKERS), initializer=start) as workers:
        return list(workers.map(work, items))


def _give_way() -> None:
    """Lower this thread's priority, so that requests and other programs go first."""
    with contextlib.suppress(OSError, AttributeError):
        if sys.platform == "win32":
            kernel = ctypes.windll.kernel32
            thread = ctypes.c_void_p(kernel.GetCurrentThread())
            kernel.SetThreadPriority(thread, _WINDOWS_BELOW_NORMAL)
        elif sys.platform == "darwin":
            ctypes.CDLL(None).pthread_set_qos_class_self_np(_MACOS_UTILITY, 0)
        elif sys.platform == "linux":
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), _NICENESS)
