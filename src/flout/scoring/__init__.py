"""From a reply to an answer and its scores."""
