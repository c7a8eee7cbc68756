"""Measure how much a vision-language model suffers when a question carries needless detail."""
