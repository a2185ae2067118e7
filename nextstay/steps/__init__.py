"""The steps of the night. The DAGs alone say in which order they run."""
