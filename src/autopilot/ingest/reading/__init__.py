"""Finds files, and turns each into what it says about its runs."""
