"""Puts a run into the one shape that checks read, wherever it comes from."""
