"""Word-processor files and presentations."""
