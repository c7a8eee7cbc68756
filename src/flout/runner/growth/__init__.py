"""`sample.until_pct`: growing the sample until every model's headline interval is tight enough."""
