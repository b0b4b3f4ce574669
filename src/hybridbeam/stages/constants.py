"""Remakes the built-in models' constants from the public tests: `make constants`."""
