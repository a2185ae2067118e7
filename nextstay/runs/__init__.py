"""Starting a run, following it, and recording how it went."""

NIGHTLY = "nextstay_nightly"
WEEKLY = "nextstay_weekly"
