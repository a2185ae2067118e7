"""Clusters of guests (Ebadi 2016, 4.2.3.1), and of hotels by value for money."""
