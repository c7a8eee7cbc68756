"""The Python API. Import its names from `flout` itself."""
