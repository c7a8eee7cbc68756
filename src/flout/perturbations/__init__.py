"""Stage: a generator adds a modifier to each question."""
