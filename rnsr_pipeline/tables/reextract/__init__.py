"""Second chances for a table that failed its checks."""
