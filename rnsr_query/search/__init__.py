"""Find the pages and figures that a question is about."""
