"""Modifiers that are true by construction: each is a fact of the image's scene graph.

`mentions` finds the objects that a question refers to, `details` what is known of them, `leaks`
what must not be said, and `phrasing` the English. `writing` puts these together.
"""
