"""Measure how much a vision-language model suffers when a question carries needless detail."""

from importlib import import_module

import_module("flout.aliases")
