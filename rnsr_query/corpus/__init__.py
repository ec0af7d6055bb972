"""The corpus.db format: its schema, its version, and how it is opened and read."""
