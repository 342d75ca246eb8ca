"""Reads suites, cases and their checks, and refuses what cannot be meant."""
