"""Find, stitch, type, check and re-extract tables, and group them into families."""
