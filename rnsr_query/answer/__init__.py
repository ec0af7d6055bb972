"""The answer loop, and the checks that code makes on what it returns."""
