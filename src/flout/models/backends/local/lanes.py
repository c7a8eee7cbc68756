"""Several images at once on the CPU, each on its own share of the threads.

Resizing, Python and small operations use one core only. In lanes, the other cores do not wait.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Any, TypeVar

import torch

MOST = 4
"""Each lane holds an image's activations, and all share one Python interpreter."""

Task = TypeVar("Task")
Result = TypeVar("Result")


def widths(threads: int) -> list[int]:
    """The numbers of lanes that leave no thread idle, from the largest."""
    return [lanes for lanes in range(MOST, 0, -1) if threads % lanes == 0]


def results(work: Callable[[Task], Iterator[Result]], tasks: Sequence[Task]) -> Iterator[Result]:
    """Each as soon as it is ready. After an error, first those that were under way."""
    threads = torch.get_num_threads()
    for lanes in widths(threads):
        count = len(tasks) - len(tasks) % lanes
        now, tasks = tasks[:count], tasks[count:]
        if lanes == 1:
            yield from (result for task in now for result in work(task))
        elif now:
            yield from _side_by_side(work, now, lanes, threads)


def _side_by_side(
    work: Callable[[Task], Iterator[Result]], tasks: Sequence[Task], lanes: int, threads: int
) -> Iterator[Result]:
    ready: SimpleQueue[Result | Future[None]] = SimpleQueue()
    waiting, stop = iter(tasks), threading.Event()

    def lane() -> None:
        torch.get_num_threads()  # A thread's first call resets its number.
        torch.set_num_threads(threads // lanes)
        try:
            for task in waiting:
                for result in work(task):
                    ready.put(result)
                    if stop.is_set():
                        return
        except BaseException:
            stop.set()
            raise

    pool = ThreadPoolExecutor(lanes)
    try:
        running = [pool.submit(lane) for _ in range(lanes)]
        for one in running:
            one.add_done_callback(ready.put)
        for _ in running:
            while not isinstance(found := ready.get(), Future):
                yield found
    finally:
        stop.set()
        pool.shutdown()
        torch.set_num_threads(threads)  # For threads that start later.
    for one in running:
        one.result()


class OneAtATime:
    """For a tokenizer, which keeps the settings of a call in itself."""

    def __init__(self, shared: Any) -> None:
        self._shared, self._lock = shared, threading.Lock()

    def __call__(self, *given: Any, **named: Any) -> Any:
        return self.__getattr__("__call__")(*given, **named)

    def __getattr__(self, name: str) -> Any:
        def locked(*given: Any, **named: Any) -> Any:
            with self._lock:
                return found(*given, **named)

        found = getattr(self._shared, name)
        return locked if callable(found) else found
