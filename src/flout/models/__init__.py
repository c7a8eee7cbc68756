"""Asking models: `ask` is the only way in."""
