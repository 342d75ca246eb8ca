{# The folder of gold rows that `autopilot labels` scores, or ''. #}
{% macro gold_file() %}{{ return(env_var('AUTOPILOT_GOLD', '') if execute else '') }}{% endmacro %}


{# The seeds measure the project's own rules; a user's gold file measures them with the team's additions. #}
{% macro gold_rules() %}{{ return(team_rules() if gold_file() else no_team_rules()) }}{% endmacro %}
