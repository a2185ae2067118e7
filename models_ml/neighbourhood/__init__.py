"""Collaborative filtering by neighbours, and the composite list (Ebadi 2016, 4.2.3.3 and 5.5)."""
