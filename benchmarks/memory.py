"""Peak memory, on Linux."""

from pathlib import Path


def peak_mb() -> float:
    """Of this process alone: `getrusage` would start from its parent's."""
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
