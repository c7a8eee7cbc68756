"""`snakemake --logger flout`: tells the command that started a run how its jobs fare.

Snakemake finds a logger by the name of its package.
"""

import shlex
from logging import LogRecord
from pathlib import Path

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

LOCKED = "Another run is using the study. If none is, as after a kill: flout run --unlock -d "


class LogHandler(LogHandlerBase):
    writes_to_stream = writes_to_file = needs_rulegraph = False
    has_filter = has_formatter = True  # Else `--quiet` would hold back the events too.

    def __post_init__(self) -> None:
        self._rules: dict[int, str] = {}

    def emit(self, record: LogRecord) -> None:
        from flout.runner.events import send  # Every workflow's Snakemake imports this package.

        match vars(record):
            case {"event": LogEvent.JOB_INFO, "jobid": job, "rule_name": rule}:
                self._rules[job] = rule
            case {"event": LogEvent.JOB_FINISHED, "job_id": job}:
                send("finished", rule=self._rules.get(job))
            case {"event": LogEvent.ERROR, "exception": "LockException"}:
                send("error", text=LOCKED + shlex.quote(str(Path.cwd())))
