"""Downloads. A file appears under its name only when it is whole and checked."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import pooch
import requests
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from flout import limits
from flout.errors import DataError, refuse
from flout.progress import Progress

log = logging.getLogger(__name__)
pooch.get_logger().setLevel(logging.WARNING)

AT_ONCE = 8
ATTEMPTS = 4
TIMEOUT = 30
GIVE_UP_AFTER = 16
"""Failed files. Beyond that the server is down, and trying every other file only takes long."""

Check = Callable[[Path], object]


def download(url: str, path: Path, sha256: str | None = None, check: Check | None = None) -> None:
    """Fetch `url` unless `path` already holds it. `check` raises for content that is no use."""

    def downloader(url: str, draft: str, _: object) -> None:
        log.log(logging.INFO if sha256 else logging.DEBUG, "Downloading %s", url)
        _receive(url, Path(draft))
        if check:
            check(Path(draft))

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        pooch.retrieve(url, sha256, fname=path.name, path=path.parent, downloader=downloader)
    except (OSError, ValueError, SyntaxError, DataError) as error:
        raise DataError(f"Cannot download {url}: {error}") from None


def download_all(what: str, targets: Mapping[str, Path], check: Check | None = None) -> None:
    """Fetch the files that are missing, several at once. Those that arrive are kept."""
    missing = {url: path for url, path in targets.items() if not path.exists()}
    log.info("Downloading %d of %d %s.", len(missing), len(targets), what)
    progress, problems = Progress(f"downloading {what}", len(missing)), []
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        for done in as_completed(
            pool.submit(download, *one, None, check) for one in missing.items()
        ):
            try:
                done.result()
            except DataError as error:
                problems.append(str(error))
                if len(problems) >= GIVE_UP_AFTER:
                    break
            progress.advance()
    finally:
        pool.shutdown(cancel_futures=True)
    refuse(f"Some {what} did not arrive. The others are kept; run again to go on", sorted(problems))


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code == 429 or error.response.status_code >= 500
    return isinstance(error, requests.RequestException)


@retry(
    retry=retry_if_exception(_may_pass),
    stop=stop_after_attempt(ATTEMPTS),
    wait=wait_exponential(0.25),
    reraise=True,
)
def _receive(url: str, path: Path) -> None:
    """pooch's own downloader has no limit on size."""
    with requests.get(url, stream=True, timeout=TIMEOUT) as response, path.open("wb") as file:
        response.raise_for_status()
        announced = int(response.headers.get("Content-Length", 0))
        for chunk in response.iter_content(2**16):
            file.write(chunk)
            if max(announced, file.tell()) > limits.ARCHIVE_BYTES:
                raise DataError(f"it is over the limit of {limits.ARCHIVE_BYTES / 1e6:,.0f} MB.")
