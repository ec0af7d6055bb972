"""Walk a drive, and hash and name its files."""
