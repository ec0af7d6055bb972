"""Walk a drive, hash and name its files, and unpack its containers."""
