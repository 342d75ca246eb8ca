{# Join conditions. #}

{% macro same_run(left, right) -%}
    {{ left }}.run_id = {{ right }}.run_id and {{ left }}.source = {{ right }}.source
{%- endmacro %}


{% macro same_step(left, right) -%}
    {{ same_run(left, right) }} and {{ left }}.idx = {{ right }}.idx
{%- endmacro %}


{# A number that orders the commands of a run. #}
{% macro moment(table=none) -%}
    {{ table ~ '.' if table }}idx * 1e7 + {{ table ~ '.' if table }}position
{%- endmacro %}


{% macro same_row(left, right) -%}
    {{ left }}.file_key = {{ right }}.file_key and {{ left }}.file_row = {{ right }}.file_row
{%- endmacro %}


{% macro same_version(left, right) -%}
    {{ left }}.path = {{ right }}.path and {{ left }}.size = {{ right }}.size
    and {{ left }}.modified_us = {{ right }}.modified_us and {{ left }}.rules = {{ right }}.rules
{%- endmacro %}
