"""Stage: from a data set or a user's files to a sample of questions with their images."""
