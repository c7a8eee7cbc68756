"""Stage: a verdict on each rewrite, which the cells apply."""
