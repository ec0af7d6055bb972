"""PDF: words with their boxes and styles, rulings, annotations and bookmarks."""
