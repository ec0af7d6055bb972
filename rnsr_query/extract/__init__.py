"""A model's judgments on rows, kept as columns."""
