"""Runs a user's program, for trials and for the gateway: confined, with a clean environment and a certain end."""
