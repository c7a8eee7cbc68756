"""Ways to answer the same questions with the same weights."""
