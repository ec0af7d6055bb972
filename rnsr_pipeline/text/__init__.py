"""Views on page text: the outline, chunks and labelled fields."""
