{# Reading the data plane. #}

{# The columns that the models read from a source, and their types: those in models/staging/sources.yml. #}
{% macro source_columns(table) %}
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


{# A query of a source's rows in the files that `listing` (a relation with `path`) names: `filename` and `columns`. #}
{% macro rows_in_files(source_relation, listing, columns=none) %}
    {% if not execute %}{{ return('select 1') }}{% endif %}
    {% set table = source_relation.identifier %}
    {% set columns = columns or source_columns(table) %}
    {% set paths = run_query(
        'select distinct path from ' ~ listing ~ " where path like '" ~ table ~ "/%' order by path"
    ).columns[0].values() if flags.WHICH in ('build', 'run') else [] %}
    {{ read_plane_files(table, paths, columns) if paths else no_rows(dict(filename='varchar', **columns)) }}
{% endmacro %}


{# A staging model: every row that a source holds for the changed runs. #}
{% macro rows_of_changed_runs(source_relation) %}
    select {{ source_columns(source_relation.identifier) | join(', ') if execute else 1 }}
    from ({{ rows_in_files(source_relation, changed(ref('run_files'))) }}) as stored
    {% set changed_runs = changed(ref('changed_runs')) %}
    {% if execute and flags.WHICH in ('build', 'run') and this_build().segments %}
        where exists (
            select 1 from {{ changed_runs }} as changed
            where changed.run_id = stored.run_id and changed.source = stored.source
        )
    {% else %}
        where run_id is not null and source is not null
    {% endif %}
{% endmacro %}


{# Leaves out the rows of an ingest that stopped before it wrote their `runs` row. #}
{% macro of_whole_runs(rows) %}
    select stored.*
    from {{ rows }} as stored
    left join (select distinct run_id, source,
        revision from {{ ref('int_runs') }} where revision is not null) as written
        on {{ same_run('stored', 'written') }} and stored.revision = written.revision
    where stored.revision is null or written.revision is not null
{% endmacro %}
