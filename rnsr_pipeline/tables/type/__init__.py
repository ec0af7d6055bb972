"""Give a grid's columns their names, types and units."""
