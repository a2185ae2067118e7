"""`python -m nextstay`."""

from nextstay.cli import main

main()
