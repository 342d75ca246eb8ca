{{ no_team_rules() }}
