"""Ranks many variants, models or tags by their clean passes."""
