"""Word boxes to lines, reading order and page text, for any reader that has geometry."""
