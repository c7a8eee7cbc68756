"""What is made for reading: findings, figures, typeset tables and the report."""
