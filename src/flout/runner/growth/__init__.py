"""Growing the sample until its intervals are tight (`until_pct`) or a gate decided (`max_drop`)."""
