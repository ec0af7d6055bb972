"""A file's bytes to its `Content`, with one folder for each family of formats."""
