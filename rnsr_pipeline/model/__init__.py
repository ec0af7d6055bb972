"""The document model: pages, words, rulings, grids and tables."""
