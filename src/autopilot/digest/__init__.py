"""One screen on a team's recent sessions."""
