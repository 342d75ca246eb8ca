"""Gives a verdict its form."""
