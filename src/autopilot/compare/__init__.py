"""Compares two variants of an experiment, task by task, and gates on the result."""
