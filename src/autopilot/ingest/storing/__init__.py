"""Remembers what was read, and changes the plane's files."""
