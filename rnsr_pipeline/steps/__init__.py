"""The graph of per-file steps, with second chances and reviews."""
