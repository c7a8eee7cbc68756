"""Raters' tasks and votes, as the workflow, the raters' page and the importers share them."""
