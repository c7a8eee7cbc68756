"""An apostrophe keeps a spreadsheet from running a user's text as a formula."""

import re

# Also after a semicolon or tab, where a spreadsheet in another locale starts a new cell.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+@\uff1d-])")
_ESCAPED = re.compile(r"(?:^|(?<=[;\t\r\n]))'(?=[\s\"]*[=+@\uff1d-])")


def as_plain_text(text: str) -> str:
    return _FORMULA_START.sub("'", text)


def as_written(text: str) -> str:
    """Without the apostrophes that `as_plain_text` put in."""
    return _ESCAPED.sub("", text)
