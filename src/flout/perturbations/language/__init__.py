"""The English of a question: its noun phrases, and what a modifier claims about them."""
