"""The JSON API and the pages. Both read `recs` and nothing else, and rank nothing themselves."""
