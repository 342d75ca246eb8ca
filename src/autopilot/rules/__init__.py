"""A team's `rules.yml`, checked once and turned into the rows of `team_rules`."""
