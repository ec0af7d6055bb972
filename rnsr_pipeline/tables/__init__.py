"""Find, type and check tables."""
