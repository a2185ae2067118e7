"""Checking, publishing and pruning releases."""
