"""What a single value means: a text, a key, a number, a rating, a day, a word."""
