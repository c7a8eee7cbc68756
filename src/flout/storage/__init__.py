"""Hashes, atomic writes and journals: what every store is built on."""
