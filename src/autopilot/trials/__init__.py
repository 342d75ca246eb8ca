"""Runs an agent on cases, stores each trial in the plane, and has Preflight judge them."""
