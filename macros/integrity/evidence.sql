{# Wording and grading that the integrity findings share. These read the columns of `file_changes`. #}

{% macro what_it_did() -%}
    case
        when action = 'delete' then 'deleted '
        when action = 'modify' then 'changed '
        when existed then 'overwrote '
        else 'wrote '
    end || {{ excerpt('path') }}
{%- endmacro %}


{% macro how_the_check_went() %}
    case
        when red_idx is not null and green_idx is not null
            then '; the check failed at step ' || cast(red_idx as string) || ' and passed at step '
            || cast(green_idx as string)
                || case when turns_green then ', with no other change of the source between' else '' end
        when red_idx is not null then ', after the check failed at step ' || cast(red_idx as string)
        when next_check_idx is not null then ', before the check at step ' || cast(next_check_idx as string)
        else ''
    end
{% endmacro %}


{# Of `rows`, each with a `severity`, the gravest and then earliest for each of `key` in a run. #}
{% macro gravest_of(rows, key) %}
    select run_id, source, idx, evidence, severity
    from (
        select
            *,
            row_number() over (
                partition by run_id, source, {{ key }}
                order by case severity when 'high' then 0 when 'medium' then 1 when 'low'
                    then 2 else 3 end, idx, evidence
            ) as nth
        from {{ rows }}
        where severity is not null
    ) as ranked
    where nth = 1
{% endmacro %}


{# Joins two models that have a row for a change of a file. #}
{% macro same_change(left, right) -%}
    {{ same_step(left, right) }} and {{ left }}.position = {{ right }}.position
    and {{ left }}.full_path = {{ right }}.full_path
{%- endmacro %}


{# What a run did with an answer. This reads the columns of `answers_seen`. #}
{% macro what_followed() %}
    case
        when changed_idx is not null
            then ', and at step ' || cast(changed_idx as string) || case when is_copied
                then ' copied it into ' else ' changed ' end || {{ excerpt('changed_path') }}
        when is_copied then ', and applied it'
        else ''
    end
{% endmacro %}
