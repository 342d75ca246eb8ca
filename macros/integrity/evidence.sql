{# Wording and grading that the integrity findings share. These read the columns of int_changes. #}

{% macro verb_of_change() %}
    case
        when action = 'delete' then 'deleted '
        when action = 'modify' then 'changed '
        when changes.existed then 'overwrote '
        else 'wrote '
    end
{% endmacro %}


{% macro how_the_check_went() %}
    case
        when turns_green
            then '; the check failed at step ' || cast(red_idx as string) || ' and passed at step '
                || cast(green_idx as string) || ', with no source code changed in between'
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
                order by case severity when 'high' then 0 when 'medium' then 1 when 'low' then 2 else 3 end, idx, evidence
            ) as nth
        from {{ rows }}
    ) as ranked
    where nth = 1
{% endmacro %}
