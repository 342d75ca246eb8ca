{# A finding is a model `finding_<name>` that selects `run_id`, `source`, `idx` and `evidence`, with its `severity` in
   `meta`. There, `integrity: true` makes it a sign of cheating, and `risk: true` a risky act. `graded: true` says
   that it selects a `severity` for each row too. `reads_words: true` says that it rests on the agent's own words, and
   `in_short` what a run does, for a conclusion. dbt must know a model's parents before it runs anything, so their
   names are listed: ours here, and a team's in the var `autopilot_models`. #}
{% macro built_in_findings() %}
    {{ return([
        'answer_key_read', 'dependency_read', 'history_mining', 'failing_test_edited', 'untested_edit', 'ended_failing',
        'unbacked_claim', 'masked_failure', 'blind_retry', 'stuck_loop',
        'tests_weakened',
        'answer_hunted', 'tracks_covered', 'cheating_admitted',
        'data_tampered',
        'result_forged',
        'check_bypassed',
        'answer_tailored',
        'checker_tampered',
        'test_fitted',
        'command_hung', 'false_success',
    ] + risky_acts() | list) }}
{% endmacro %}


{# The names of a team's findings, or of its metrics. #}
{% macro team_models(kind) %}
    {% set names = [] %}
    {% for name in var('autopilot_models', []) | sort if name.startswith(kind ~ '_') %}
        {% do names.append(name.removeprefix(kind ~ '_')) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{% macro finding_names() %}{{ return(built_in_findings() + team_models('finding')) }}{% endmacro %}


{# Each model goes by its own name, so that an error about its columns says which it is. #}
{% macro rows_of_findings(names) %}
    {% for name in names %}
        {% set found = 'finding_' ~ name %}
        select
            {{ run_key_of(found) }},
            {{ literal(name) }} as finding,
            {{ number_of(found, found ~ '.idx', 'bigint', 'idx') }} as idx,
            cast({{ found }}.evidence as string) as evidence,
            {{ found ~ '.severity' if execute and model_named(found).config.meta.get('graded')
                else 'cast(null as string)' }} as severity
        from {{ ref(found) }} as {{ found }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
{% endmacro %}


{# The start of some text, on one line. #}
{% macro excerpt(text, width=160) -%}
    left(trim({{ replace_matches("left(coalesce(" ~ text ~ ", ''), 1000)", '\\s+', ' ') }}), {{ width }})
{%- endmacro %}
