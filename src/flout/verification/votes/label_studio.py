"""Label Studio's JSON export, as the rows of a plain table of votes."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from flout.data.readers.row import Row, as_text
from flout.data.readers.text import parse_json, read_text
from flout.errors import DataError


def is_export(path: Path) -> bool:
    return path.suffix.lower() == ".json" and '"annotations"' in read_text(path)


def rows(path: Path) -> list[Row]:
    """A row's number is its task's place in the file. A skipped task is no vote."""
    try:
        return list(_rows(parse_json(read_text(path), path), path))
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise DataError(
            f"{path} is not Label Studio's JSON export of flout's tasks ({error!r})."
        ) from None


def _rows(tasks: Any, path: Path) -> Iterator[Row]:
    for number, task in enumerate(tasks, start=1):
        for one in (one for one in task["annotations"] if not one.get("was_cancelled")):
            values = [
                part["value"]
                for part in one["result"]
                if part.get("from_name") in ("verdict", "answer")
            ]
            given = [
                text for value in values for text in value.get("choices") or value.get("text") or ()
            ]
            person = one["completed_by"]
            person = person["id"] if isinstance(person, dict) else person
            rater = f"label-studio-{as_text(person, 'completed_by', required=True)}"
            cells = {
                "task_id": task["data"]["task_id"],
                "rater": rater,
                "vote": given[0] if len(given) == 1 else "",
            }
            yield Row(path, number, cells)
