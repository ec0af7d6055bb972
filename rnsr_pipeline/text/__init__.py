"""Page text, and the views on it: the outline, chunks and routing lines."""
