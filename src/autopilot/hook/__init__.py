"""Checks a coding agent's turn before it ends."""
