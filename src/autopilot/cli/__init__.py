"""Thin Typer commands, one file a group."""
