"""Holds Python at the end of its own start, and forks it for each case.

Python imports this before it opens the program. The import returns only in a fork that has been
confined, which then goes on as any Python does. `mod.rs` is the other side.
"""

from __future__ import annotations

import gc
import os
import site
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

CHANNEL = 9
CANNOT_SERVE = 99


def finish_starting() -> None:
    """Leaves no trace of this file, and imports what the program is about to."""
    sys.path.remove(os.environ.pop("PYTHONPATH"))
    this = sys.modules.pop(__name__)
    site.execsitecustomize()
    sys.modules.setdefault(__name__, this)
    before = set(sys.modules)
    for name in os.environ.pop("JUDGE_PRELOAD").split():
        __import__(name)
    own = {name.split(".")[0] for name in os.listdir(os.path.dirname(sys.argv[0]))}
    if own & (set(sys.modules) - before):
        raise ImportError("the program would have imported a file of its own instead")


def system_call() -> Callable[..., int]:
    if sys.implementation.name == "pypy":  # Its ctypes is large and slow to load.
        ffi = __import__("_cffi_backend")
        long = ffi.new_primitive_type("long")
        kind = ffi.new_function_type((long,) * 5, long)
        call = ffi.load_library(None).load_function(kind, "syscall")
    else:
        ctypes = __import__("ctypes")
        call = ctypes.CDLL(None).syscall
        call.argtypes = [ctypes.c_long] * 5
    return call  # type: ignore[no-any-return]


def needs_finalizing(it: Any) -> bool:
    if not hasattr(type(it), "__del__"):
        return False
    return type(it).__module__ != "_io" or not it.closed and it.writable()


def exit_early(_: str, collection: dict[str, int]) -> None:
    """Skips tearing Python down, where the program has left nothing that would notice."""
    if not collection["generation"]:
        return
    # After this collection, the program's objects can no longer be told from Python's own.
    gc.callbacks.remove(exit_early)
    try:
        if not sys.is_finalizing() or any(
            map(needs_finalizing, gc.get_objects(0) + gc.get_objects(1))
        ):
            return
        for stream in sys.stdout, sys.__stdout__, sys.__stderr__:
            stream.flush()  # type: ignore[union-attr]
    except (AttributeError, OSError, TypeError, ValueError):
        return
    # Only then is the exit status known here.
    returned = not (
        hasattr(sys.modules["__main__"], "__file__") or hasattr(sys, "last_type")
    )
    if returned and "ctypes" not in sys.modules:
        os._exit(0)
    gc.freeze()
    sys.modules.clear()


def serve() -> None:
    finish_starting()
    start, modules = time.process_time(), set(sys.modules)
    sockets, array, call = (
        __import__("_socket"),
        __import__("array").array,
        system_call(),
    )
    for name in set(sys.modules) - modules:
        del sys.modules[name]
    channel, null = (
        sockets.socket(fileno=os.dup2(3, CHANNEL)),
        os.open(os.devnull, os.O_RDWR),
    )
    for number in range(CHANNEL):
        os.dup2(null, number)
    gc.collect()
    calls = array("q", bytes(4096))
    channel.send(array("d", [calls.buffer_info()[0], start]))
    while True:
        request, [(_, _, passed)], _, _ = channel.recvmsg(8192, 256)
        files, pid = array("i", passed), os.fork()
        if pid == 0:
            break
        for file in files:
            os.close(file)
        _, status, used = os.wait4(pid, 0)
        channel.send(
            array("d", [0, status, used.ru_utime + used.ru_stime, used.ru_maxrss])
        )
    for number, file in enumerate(files):
        os.dup2(file, number)
        os.close(file)
    os.closerange(len(files), CHANNEL)
    calls[:] = array("q", request[:4096])
    if any(call(*calls[at : at + 5]) < 0 for at in range(1, calls[0], 5)):
        raise OSError("it could not be confined")
    channel.send(array("d", [os.getpid()]))
    channel.close()
    sys.argv += map(os.fsdecode, request[4096:].split(b"\0")[:-1])
    if sys.implementation.name == "cpython":
        gc.callbacks.append(exit_early)


try:
    serve()
except BaseException:  # noqa: BLE001 (Python would print it, and run the program unconfined.)
    os._exit(CANNOT_SERVE)
