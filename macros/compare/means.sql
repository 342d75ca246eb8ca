{# The mean of the known values. A sum of doubles depends on the order of the rows, so this sums whole parts and
   twelve decimal places as integers. NaN and infinity are unknown. #}
{% macro steady_mean(value) -%}
    {%- set known = known_number(value) -%}
    {%- set whole = 'cast(floor(' ~ known ~ ') as bigint)' -%}
    {%- set places = 'cast(floor((' ~ known ~ ' - floor(' ~ known ~ ')) * 1e12 + 5e-1) as bigint)' -%}
    (cast(sum({{ whole }}) as double) + cast(sum({{ places }}) as double) / 1e12) / nullif(count({{ known }}), 0)
{%- endmacro %}


{% macro known_number(value) -%}
    case when abs(cast({{ value }} as double)) < 1e15 then cast({{ value }} as double) end
{%- endmacro %}
