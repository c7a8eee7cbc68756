"""Ctrl-C at a safe point. In the middle of storing a reply, it would lose one that is paid for."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def deferred(notice: Callable[[], None]) -> Iterator[None]:
    """Within the block, a signal that would interrupt calls `notice`. It interrupts at the end."""
    received: list[int] = []

    def note(number: int, _: object) -> None:
        received.append(number)
        notice()

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [
        one
        for one in signal.valid_signals()
        if is_main and signal.getsignal(one) is signal.default_int_handler
    ]
    for number in numbers:
        signal.signal(number, note)
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.default_int_handler)
    if received:
        raise KeyboardInterrupt
