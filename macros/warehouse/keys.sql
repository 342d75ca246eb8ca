{# Join conditions. #}

{% macro same_run(left, right) -%}
    {{ left }}.run_id = {{ right }}.run_id and {{ left }}.source = {{ right }}.source
{%- endmacro %}


{% macro same_step(left, right) -%}
    {{ same_run(left, right) }} and {{ left }}.idx = {{ right }}.idx
{%- endmacro %}
