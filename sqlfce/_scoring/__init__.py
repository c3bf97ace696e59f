"""Rows in, answers out: predictions and explanations, in batches."""
