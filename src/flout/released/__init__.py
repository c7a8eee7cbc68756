"""Released classes and functions that flout itself no longer uses, built on what replaced them.

`flout.aliases` leads their import paths here.
"""
