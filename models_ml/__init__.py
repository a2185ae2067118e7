"""The algorithms: arrays and frames in and out."""
