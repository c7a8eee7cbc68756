"""The config: its schema, and how a user's keys combine with the defaults."""
