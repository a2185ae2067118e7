"""The commands. Heavy libraries are imported inside them, so that the command line starts at once."""
