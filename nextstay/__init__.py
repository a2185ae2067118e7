"""Nightly hotel recommendations, with reasons, as tables in Postgres."""
