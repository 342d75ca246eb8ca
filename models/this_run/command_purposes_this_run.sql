{{ labelled_commands(ref('shell_commands_this_run'), team_rules()) }}
