"""Holds a run against a case. It is pure: nothing here reads a file."""
