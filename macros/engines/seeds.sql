{# A seed's files go with this build's others, as Spark's catalog lasts only for the session. #}
{% macro spark__create_csv_table(model, agate_table) %}
    {% set sql %}
        create table {{ this }} (
            {% for name in agate_table.column_names %}{{ name }} {{ model.config.column_types[name] }}{{ ',' if not loop.last }}{% endfor %}
        ) using parquet options (path {{ literal(store_plan().folder ~ model.name ~ '.' ~ invocation_id) }}, `__globPaths__` 'false')
    {% endset %}
    {% do run_query(sql) %}
    {{ return(sql) }}
{% endmacro %}


{# dbt-spark's own loader does not escape the quotes in a seed's text. #}
{% macro spark__load_csv_rows(model, agate_table) %}
    {% set types = model.config.column_types %}
    {% set sql %}
        insert into {{ this }} values
        {% for row in agate_table.rows %}
            (
                {%- for name in agate_table.column_names -%}
                    {{ typed('null' if row[name] is none
                        else spark__literal(row[name] | string), types[name]) }}{{ ', ' if not loop.last }}
                {%- endfor -%}
            ){{ ',' if not loop.last }}
        {% endfor %}
    {% endset %}
    {% do run_query(sql) %}
    {{ return(sql) }}
{% endmacro %}
