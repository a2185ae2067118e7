"""File formats. Each turns bytes into rows of named cells, and knows nothing of hotels."""
