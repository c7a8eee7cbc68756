"""What users' tables hold: questions, recorded pairs and rewrites, checked row by row.

The Snakefile reads these for a study's models and arms, so nothing here imports pandas.
"""
