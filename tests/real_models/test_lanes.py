import threading

import pytest
import torch

from flout.models.backends.local import lanes


@pytest.mark.parametrize(
    ("threads", "shares"),
    [(1, [1, 1]), (2, [1, 1, 2]), (4, [1, 1, 1, 1, 2, 2, 4]), (8, [4, 4]), (7, [7, 7]), (2, [])],
)
def test_each_task_runs_once_and_no_thread_idles(threads, shares, set_threads):
    def work(task):
        yield task, torch.get_num_threads()

    set_threads(threads)
    assert sorted(lanes.results(work, range(len(shares)))) == list(enumerate(shares))
    assert torch.get_num_threads() == threads


def test_an_error_comes_after_the_results_that_were_under_way(set_threads):
    both, started, found = threading.Barrier(2, timeout=60), [], []

    def work(task):
        started.append(task)
        both.wait()
        yield f"first of {task}"
        if task == 0:
            raise ValueError("a bad image")
        while True:
            yield "more"

    set_threads(2)
    with pytest.raises(ValueError, match="a bad image"):
        for result in lanes.results(work, range(6)):
            found.append(result)
    assert set(found) - {"more"} == {"first of 0", "first of 1"}
    assert sorted(started) == [0, 1]


def test_the_lanes_end_when_their_reader_does(set_threads):
    set_threads(2)
    before = set(threading.enumerate())
    results = lanes.results(lambda task: iter(lambda: task, None), range(2))
    assert next(results) in (0, 1)
    results.close()
    assert set(threading.enumerate()) <= before
