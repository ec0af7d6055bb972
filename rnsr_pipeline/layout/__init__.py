"""Word boxes to lines and reading order."""
