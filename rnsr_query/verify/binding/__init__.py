"""Bind each claim of an answer to one piece of evidence, and compare the two."""
