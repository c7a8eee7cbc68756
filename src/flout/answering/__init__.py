"""Stage: every model's reply to every wording."""
