"""Peak memory, on Linux."""

from pathlib import Path


def peak_mb(process: int | str = "self") -> float:
    """Of one process alone: `getrusage` would start from its parent's."""
    return int(Path(f"/proc/{process}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
