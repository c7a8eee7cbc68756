"""Nobody waits for a warm job, so the system counts it nowhere. This has it leave a note."""

import os
import signal


def _note_at_the_end() -> None:
    if signal.getsignal(signal.SIGCHLD) != signal.SIG_IGN:
        return
    import resource
    import threading
    from pathlib import Path

    end, job, only_one_thread = os._exit, os.getpid(), threading.Lock()
    note = Path(os.environ["PROCESS_TREE_NOTES"], str(job))

    def noting(status: int) -> None:
        if os.getpid() == job:
            used = list(map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
            cpu = sum(one.ru_utime + one.ru_stime for one in used)
            only_one_thread.acquire()
            try:
                note.write_text(f"{cpu} {max(one.ru_maxrss for one in used)}")
            finally:
                end(status)
        end(status)

    os._exit = noting


os.register_at_fork(after_in_child=_note_at_the_end)
