{# Listing, reading and writing files. #}

{# A path as a pattern that matches only itself. #}
{% macro as_glob(path) %}{{ return(adapter.dispatch('as_glob', 'autopilot')(path)) }}{% endmacro %}

{% macro duckdb__as_glob(path) %}{{ return(modules.re.sub('[\\[*?]', '[\\g<0>]', path)) }}{% endmacro %}

{% macro spark__as_glob(path) %}{{ return(modules.re.sub('[\\[\\]*?{}]', '\\\\\\g<0>', path)) }}{% endmacro %}


{# A query of the files in `folder` that match `pattern`, or of one file if there is no pattern: `filename`, `size`,
   `modified_us`, and `content` if asked for. What is missing has no rows. #}
{% macro files_in(folder, pattern=none, content=false) %}
    {{ return(adapter.dispatch('files_in', 'autopilot')(folder, pattern, content)) }}
{% endmacro %}

{% macro duckdb__files_in(folder, pattern, content) %}
    select filename, cast(size as bigint) as size,
        epoch_us(last_modified) as modified_us{{ ', content' if content }}
    from read_blob({{ literal(as_glob(folder) ~ ('/' ~ pattern if pattern else '')) }})
{% endmacro %}

{% macro spark__files_in(folder, pattern, content) %}
    {% set columns = {'path': 'string', 'modificationTime': 'timestamp', 'length': 'bigint', 'content': 'binary'} %}
    select
        _metadata.file_path as filename,
        length as size,
        unix_micros(modificationTime) as modified_us{{ ', content' if content }}
    from {{ spark_table_of(folder, 'binaryFile', columns) }}
    {% if pattern %}
        where {{ matches('path', '/' ~ pattern.replace('[!', '[^').replace('*', '[^/]*') ~ '\\z') }}
    {% endif %}
{% endmacro %}


{# The names of the files that lie directly in `folder` and match `pattern`. #}
{% macro names_in(folder, pattern) %}{{ return(adapter.dispatch('names_in', 'autopilot')(folder, pattern)) }}{% endmacro %}

{% macro duckdb__names_in(folder, pattern) %}
    {{ return(run_query(
        'select ' ~ file_name('filename') ~ ' as name from (' ~ files_in(folder, pattern) ~ ') as files'
    ).columns[0].values()) }}
{% endmacro %}

{# Spark fails on a pattern that matches nothing, so it lists all below the folder, and each name is then looked up. #}
{% macro spark__names_in(folder, pattern) %}
    {% set below = 'select distinct ' ~ file_name('filename') ~ ' from (' ~ files_in(folder, pattern) ~ ') as files' %}
    {% set names = [] %}
    {% for name in run_query(below).columns[0].values() %}
        {% if run_query(files_in(folder ~ '/' ~ name)).rows %}{% do names.append(name) %}{% endif %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# A table in the catalog is empty when its folder is missing, where a plain read would fail. #}
{% macro spark_table_of(folder, format, columns) %}
    {% set table = 'files_' ~ local_md5(invocation_id ~ folder ~ format ~ columns | join) %}
    {% set definition %}
        create table if not exists {{ table }} (
            {% for name, type in columns.items() %}{{ name }} {{ spark__type_name(type) }}{{ ',' if not loop.last }}{% endfor %}
        ) using {{ format }} options (path {{ literal(folder) }}, recursiveFileLookup 'true', `__globPaths__` 'false')
    {% endset %}
    {% do run_query(definition) %}
    {{ return(table) }}
{% endmacro %}


{# A query of the files of a plane's table, as `files_in` gives them. #}
{% macro files_of_table(table) %}
    {% set pattern = 'dt=*/[!._]*.parquet' %}
    {% if is_for_replay() %}
        select filename, cast(size as bigint) as size, epoch_us(last_modified) as modified_us
        from read_blob(getvariable('plane_glob') || '/{{ table }}/{{ pattern }}')
    {% else %}
        {{ files_in(plane_location() ~ '/' ~ table, pattern) }}
    {% endif %}
{% endmacro %}


{# A query of the files of a plane's table that `listing` names. A column that a file lacks is null. #}
{% macro read_plane_files(table, listing, columns) %}
    {{ return(adapter.dispatch('read_plane_files', 'autopilot')(table, listing, columns)) }}
{% endmacro %}

{% macro duckdb__read_plane_files(table, listing, columns) %}
    {% set paths = [] if is_for_replay() else listed_paths(table, listing) %}
    {% set files -%}
        {% if is_for_replay() -%}
            getvariable('{{ listing.identifier }}/{{ table }}')
        {%- else -%}
            {% set plane = as_glob(plane_location()) %}
            cast([
                {% for path in paths %}
                    {{ duckdb__literal(plane ~ '/' ~ duckdb__as_glob(path)) }}{{ ',' if not loop.last }}
                {% endfor %}
            ] as varchar[])
        {%- endif %}
    {%- endset %}
    {# `allow_empty` would also skip a listed file that has gone, and leave a run with no calls in a green build. #}
    {% set is_empty = '(len(' ~ files ~ ') = 0)' if is_for_replay() else 'false' if paths else 'true' %}
    select
        plane_filename as filename,
        file_row_number as file_row,
        {% for name, type in columns.items() -%}
            {{ typed(name, type) }} as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from (
        {{ no_rows(dict(columns, plane_filename='varchar', file_row_number='bigint')) }}
        union all by name
        select * from read_parquet(
            {{ files }}, allow_empty = {{ is_empty }}, union_by_name = true, hive_partitioning = false,
            filename = 'plane_filename', file_row_number = true
        )
    ) as files
{% endmacro %}

{% macro spark__read_plane_files(table, listing, columns) %}
    select _metadata.file_path as filename, _metadata.row_index as file_row, {{ columns | join(', ') }}
    from {{ spark_table_of(plane_location() ~ '/' ~ table, 'parquet', columns) }}
    where {{ path_in_plane('_metadata.file_path') }} in (
        ''{% for path in listed_paths(table, listing) %}, {{ spark__literal(path) }}{% endfor %}
    )
{% endmacro %}


{# A folder of Parquet files, as it stands after `from`. #}
{% macro read_folder(folder) %}{{ return(adapter.dispatch('read_folder', 'autopilot')(as_glob(folder))) }}{% endmacro %}

{% macro duckdb__read_folder(folder) %}
    {{ return('read_parquet(' ~ literal(folder ~ '/*.parquet') ~ ', hive_partitioning = false)') }}
{% endmacro %}

{% macro spark__read_folder(folder) %}{{ return('parquet.`' ~ folder.replace('`', '``') ~ '`') }}{% endmacro %}


{% macro write_folder(folder, sql, scratch=false) %}
    {{ return(adapter.dispatch('write_folder', 'autopilot')(literal(folder), sql, scratch)) }}
{% endmacro %}

{% macro duckdb__write_folder(folder, sql, scratch) %}
    copy ({{ sql }}
    ) to {{ folder }} (
        format parquet, per_thread_output true, row_group_size 49152,
        {{ 'compression lz4' if scratch else 'compression zstd, compression_level 1' }}
    )
{% endmacro %}

{% macro spark__write_folder(folder, sql, scratch) %}
    insert overwrite directory {{ folder }} using parquet select * from ({{ sql }}
    )
{% endmacro %}
