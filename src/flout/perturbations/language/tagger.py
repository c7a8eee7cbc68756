"""TextBlob's tagger of English and its word list, without the rest of TextBlob."""

import sys
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from types import ModuleType


def _english() -> ModuleType:
    """The package's own `__init__` loads NLTK, and with it SciPy, which the tagger never uses."""
    if "textblob" in sys.modules or not (spec := find_spec("textblob")):
        return import_module("textblob.en")
    sys.modules["textblob"] = module_from_spec(spec)
    try:
        return import_module("textblob.en")
    finally:  # A plug-in that imports TextBlob gets all of it.
        for name in [one for one in sys.modules if one.partition(".")[0] == "textblob"]:
            del sys.modules[name]


_ENGLISH = _english()
parser, lexicon = _ENGLISH.parser, _ENGLISH.lexicon
