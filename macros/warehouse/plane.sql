{# Reading the data plane. #}

{% macro plane_tables() %}{{ return(['runs', 'spans', 'test_cases', 'messages', 'requests']) }}{% endmacro %}


{# The plane's folder or URI. #}
{% macro plane_location() %}{{ return(once('plane', find_plane)) }}{% endmacro %}

{% macro given_plane() %}
    {{ return(var('autopilot_data', '') or env_var('AUTOPILOT_DATA', '') or env_var('FLIGHTDECK_DATA_URI', '')) }}
{% endmacro %}

{% macro named_plane() %}{{ return((given_plane() or 'data').removeprefix('file://').rstrip('/')) }}{% endmacro %}


{# The columns that the models read from a source, and their types: those in models/staging/sources.yml. #}
{% macro source_columns(table) %}
    {% if not execute %}{{ return({}) }}{% endif %}
    {% set columns = {} %}
    {% for column in graph.sources['source.autopilot.plane.' ~ table].columns.values() %}
        {% do columns.update({column.name: column.data_type}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# `spans/dt=2026-01-01/part-0.parquet`: a file's name, which stays the same when the plane moves. #}
{% macro path_in_plane(filename) -%}
    concat_ws('/', split_part({{ filename }}, '/', -3), split_part({{ filename }}, '/', -2),
        split_part({{ filename }}, '/', -1))
{%- endmacro %}


{# The paths of a table's files among those that `listing`, a relation with `path`, names. #}
{% macro listed_paths(table, listing) %}
    {{ return(run_query(
        'select path from ' ~ listing ~ " where path like '" ~ table ~ "/%' order by path"
    ).columns[0].values() if is_building() else []) }}
{% endmacro %}


{# A query of a source's rows in the files that `listing` names: `filename`, `file_row` and `columns`. #}
{% macro rows_in_files(table, listing, columns) %}
    {% do depend_on_source(table) %}
    {{ read_plane_files(table, listing, columns) if execute else 'select 1' }}
{% endmacro %}


{# A staging model: a source's rows in the files that hold a changed run, typed, and with the place of each. #}
{% macro staged(table) %}
    {% set columns = source_columns(table) %}
    select {% for name in columns %}{{ name }}, {% endfor %}{{ fingerprint(['filename']) }} as file_key, file_row
    from ({{ rows_in_files(table, ref('changed_run_files'), columns) }}) as stored
{% endmacro %}


{% macro is_a_changed_run(rows) %}
    exists (select 1 from {{ ref('changed_runs') }} as changed where {{ same_run('changed', rows) }})
{% endmacro %}


{# The staged rows of the changed runs, less those of an ingest that stopped before it wrote their `runs` row. #}
{% macro of_this_runs(rows) %}
    select stored.*
    from {{ rows }} as stored
    left join (
        select distinct run_id, source, revision from {{ ref('int_runs') }} where revision is not null
    ) as written on {{ same_run('stored', 'written') }} and stored.revision = written.revision
    where (stored.revision is null or written.revision is not null) and {{ is_a_changed_run('stored') }}
{% endmacro %}
