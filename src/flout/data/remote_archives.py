"""Single files out of a zip archive on a server, without downloading the rest of it."""

import logging
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile

import requests
from remotezip import RangeNotSupported, RemoteZip, RemoteZipError
from tenacity import retry, retry_if_exception_type, stop_after_attempt, wait_exponential
from urllib3.exceptions import HTTPError

from flout import limits
from flout.data.downloads import ATTEMPTS, TIMEOUT
from flout.errors import DataError, refuse
from flout.progress import Progress
from flout.storage.atomic import write_atomically

log = logging.getLogger(__name__)

_PASSING = (RemoteZipError, requests.RequestException, HTTPError, BadZipFile, zlib.error, EOFError)


def extract(
    what: str, url: str, paths: Sequence[Path], check: Callable[[bytes], object] | None = None
) -> None:
    """Fetch those of `paths` that are missing, each from the member that has its name."""
    if not (missing := [path for path in paths if not path.exists()]):
        return
    log.info("Downloading %d file(s) of %s from %s.", len(missing), what, url)
    try:
        _extract(url, missing, Progress(f"downloading {what}", len(missing)), check)
    except RangeNotSupported:
        raise DataError(
            f"{url} cannot be read in parts. Download and unpack it, and set `dataset.path`."
        ) from None
    except (*_PASSING, ValueError) as error:
        raise DataError(
            f"Cannot download from {url}: {error}. What has arrived is kept; run again to go on."
        ) from None


@retry(
    retry=retry_if_exception_type(_PASSING),
    stop=stop_after_attempt(ATTEMPTS),
    wait=wait_exponential(0.25),
    reraise=True,
)
def _extract(
    url: str, paths: list[Path], progress: Progress, check: Callable[[bytes], object] | None
) -> None:
    with requests.Session() as session, RemoteZip(url, session=session, timeout=TIMEOUT) as archive:
        members = {PurePosixPath(one.filename).name: one for one in archive.infolist()}
        refuse(f"{url} lacks these files", [one.name for one in paths if one.name not in members])
        for path in (path for path in paths if not path.exists()):
            if (size := members[path.name].file_size) > limits.MEMBER_BYTES:
                raise ValueError(f"{path.name} would unpack to {size / 1e6:,.0f} MB")
            content = archive.read(members[path.name])
            try:
                if check:
                    check(content)
            except (OSError, SyntaxError) as error:
                raise ValueError(f"{path.name} is damaged ({error})") from None
            write_atomically(content, path)
            progress.advance()
