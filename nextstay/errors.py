"""Errors that users read."""


class NextstayError(Exception):
    """A problem that trying again will not cure. The message names the cause and the way out."""
