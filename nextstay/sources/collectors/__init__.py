"""Sources that are asked every night. A kind of collector is one module with a `collect` function."""
