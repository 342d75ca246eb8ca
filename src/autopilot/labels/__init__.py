"""Measures the label rules against a user's gold file."""
