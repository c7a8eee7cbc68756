"""A model and a perturbation for flout. `pyproject.toml` gives them their names."""
