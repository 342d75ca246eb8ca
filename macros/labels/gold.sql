{# The seeds measure the project's own rules. `autopilot labels` measures a user's file, with the team's additions. #}
{% macro gold_rules() %}
    {{ return(team_rules() if execute and env_var('AUTOPILOT_REPLAY', '') == 'gold' else no_team_rules()) }}
{% endmacro %}
