"""What a study has spent, over all its jobs and runs, and whether another call fits under the cap.

A call's worst case is charged before it is sent. Only a known outcome lowers that charge.
"""

import math
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, count
from pathlib import Path

from filelock import FileLock

from flout.errors import BudgetError
from flout.storage.journal import Journal, Record

FORMAT = 1
PAUSE, LONGEST_PAUSE = 0.02, 5


class Ledger:
    def __init__(self, folder: Path, cap: float | None = None) -> None:
        self.cap = cap
        self._journal, self._threads = Journal(folder, "charges", FORMAT), threading.RLock()
        self._reserved: dict[str, Record] = {}
        self._settled: dict[str, float] = {}
        self._spent = 0.0
        self.overruns: dict[str, int] = {}
        """By model, the most tokens that a reply used although its limit was lower."""

    def charged(self) -> tuple[float, float]:
        """Dollars known to be spent, and dollars held for calls whose outcome is not known."""
        self._journal.read(self._take)
        return self._spent, sum(record["usd"] for record in self._reserved.values())

    def reserve(
        self, costs: Sequence[float], seconds: float, stopped: threading.Event | None
    ) -> tuple[str, int]:
        """Charge as many of the calls as fit. Gives the charge's id, and how many that is.

        They are to be settled within `seconds`. If none fits, this waits for calls that are out
        to make room, until `stopped` is set; without one it does not wait.
        """
        charge = uuid.uuid4().hex[:20]
        if self.cap is None:
            return charge, len(costs)
        for tries in count(1):
            with self._alone():
                room = self.cap - sum(self.charged())
                if fitting := [total for total in accumulate(costs) if total <= room]:
                    holder = {
                        "host": socket.gethostname(),
                        "pid": os.getpid(),
                        "until": time.time() + seconds,
                    }
                    self._journal.append([{"charge": charge, "usd": fitting[-1], **holder}])
                    return charge, len(fitting)
                if costs[0] > room + sum(
                    one["usd"] for one in self._reserved.values() if _is_out(one)
                ):
                    break
            if stopped is None or stopped.wait(min(PAUSE * tries, LONGEST_PAUSE)):
                break
        spent, held = self.charged()
        raise BudgetError(
            f"The budget of ${self.cap:g} is reached: ${spent + held:.4f} is charged, counting the "
            f"worst case where an outcome is not known, and the next call could cost "
            f"${costs[0]:.4f}. All replies so far are stored. Raise `budget_usd`, which "
            "`--budget` sets, and run again."
        )

    def settle(self, charge: str, usd: float, overruns: Mapping[str, int] | None = None) -> None:
        """Without a cap too, so that one set later counts what was spent before."""
        record = {"charge": charge, "usd": usd, **({"overruns": overruns} if overruns else {})}
        with self._threads:
            self._journal.append([record], sync=self.cap is not None)
            self._note(overruns or {})

    def _note(self, overruns: Mapping[str, int]) -> None:
        for model, tokens in overruns.items():
            self.overruns[model] = max(self.overruns.get(model, 0), int(tokens))

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self._journal.folder.mkdir(parents=True, exist_ok=True)
        with self._threads, FileLock(self._journal.folder / ".lock").acquire(poll_interval=0.002):
            yield

    def _take(self, record: Record, _: Path) -> None:
        charge, usd = str(record["charge"]), float(record["usd"])
        if not 0 <= usd < math.inf:
            raise ValueError(usd)
        if charge in self._settled:
            return
        if "until" in record:
            holder = {"until": float(record["until"]), "pid": int(record["pid"])}
            self._reserved[charge] = {"usd": usd, "host": record["host"], **holder}
        else:
            self._note(record.get("overruns", {}))
            self._settled[charge] = usd
            self._spent += usd
            self._reserved.pop(charge, None)


def _is_out(reservation: Record) -> bool:
    """Whether its job may still settle it."""
    if time.time() > reservation["until"]:
        return False
    if reservation["host"] == socket.gethostname():
        try:
            os.kill(reservation["pid"], 0)
        except OSError:
            return False
    return True
