"""Gives runs a team's own facts: from a manifest, from folder names and from tags."""
