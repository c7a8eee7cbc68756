"""Run the raters' page."""

import secrets
import socket
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout

from flout.annotate.app import create_app
from flout.annotate.assignment import Desk
from flout.annotate.pool import Pool
from flout.config.verification import Verification
from flout.errors import FloutError


def serve(
    pool: Pool, settings: Verification, host: str, port: int, *, reviewer: str | None = None
) -> None:
    """With a `reviewer`, the page is for that one person, who may see all wordings."""
    settings.folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(settings.folder / ".serving").acquire(blocking=False)
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except Timeout:
        raise FloutError(f"Another `flout annotate` is serving {settings.folder}.") from None
    except OSError as error:
        raise FloutError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    with lock, listener:
        secret = _secret(settings.folder / ".secret")
        desk = Desk(pool, settings, is_blind=reviewer is None)
        app = create_app(desk, secret)
        name = f"[{host}]" if ":" in host else host
        link = f"http://{name}:{listener.getsockname()[1]}/{secret}/"
        if reviewer:
            desk.join(reviewer, {})
            print(f"{len(pool.tasks)} rewrites flipped. Press 1 to keep, 2 to strike, u to undo.")
            print(f"Open {link}task?rater={reviewer} and then run the study again.", flush=True)
        else:
            print(
                f"{len(pool.tasks)} tasks, {settings.votes} votes each, kept in {settings.folder}."
            )
            print(f"Give raters this link: {link}", flush=True)
        # An access log would hold the secret and the raters' ids.
        uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])


def _secret(path: Path) -> str:
    """Kept, so that the raters' link outlasts a restart."""
    if not path.exists() or not path.read_text().strip():
        path.touch(0o600)
        path.write_text(secrets.token_hex(16))
    return path.read_text().strip()
