"""Grids: one row a document, and every cell with its quote."""
