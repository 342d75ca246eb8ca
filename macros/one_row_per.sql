{# A mart's grain: no two rows agree in all of `columns`. Rows for which `unless` holds are let off. #}
{% test one_row_per(model, columns, unless='false') %}
    select
        {{ columns | join(', ') }},
        count(*) as copies
    from {{ model }}
    where not coalesce({{ unless }}, false)
    group by {{ columns | join(', ') }}
    having count(*) > 1
{% endtest %}
