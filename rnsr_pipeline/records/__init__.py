"""Labelled values, and what they tell of a whole document."""
