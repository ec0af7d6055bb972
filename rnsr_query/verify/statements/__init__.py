"""What an answer's SQL read, and how it made each cell of its result."""
