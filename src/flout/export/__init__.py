"""A study's wordings, for editing and for other harnesses."""
