{# Listing, reading and writing files. #}

{# A path as a pattern that matches only itself. #}
{% macro as_glob(path) %}{{ return(adapter.dispatch('as_glob', 'autopilot')(path)) }}{% endmacro %}

{% macro duckdb__as_glob(path) %}{{ return(modules.re.sub('[\\[*?]', '[\\g<0>]', path)) }}{% endmacro %}

{% macro spark__as_glob(path) %}{{ return(modules.re.sub('[\\[\\]*?{}]', '\\\\\\g<0>', path)) }}{% endmacro %}


{# A query of the files in `folder` that match `pattern`, or of one file if there is no pattern: `filename`, `size`,
   `modified_us`, and `text` if asked for. What is missing has no rows. #}
{% macro files_in(folder, pattern=none, text=false) %}
    {{ return(adapter.dispatch('files_in', 'autopilot')(folder, pattern, text)) }}
{% endmacro %}

{% macro duckdb__files_in(folder, pattern, text) %}
    select filename, cast(size as bigint) as size,
        epoch_us(last_modified) as modified_us{{ ', content as text' if text }}
    from {{ 'read_text' if text else 'read_blob' }}({{ literal(as_glob(folder) ~ ('/' ~ pattern if pattern else '')) }})
{% endmacro %}

{% macro spark__files_in(folder, pattern, text) %}
    {% set columns = {'path': 'string', 'modificationTime': 'timestamp', 'length': 'bigint', 'content': 'binary'} %}
    select
        _metadata.file_path as filename,
        length as size,
        unix_micros(modificationTime) as modified_us{{ ', cast(content as string) as text' if text }}
    from {{ spark_table_of(folder, 'binaryFile', columns) }}
    {% if pattern %}
        where {{ matches('path', '/' ~ pattern.replace('[!', '[^').replace('*', '[^/]*') ~ '\\z') }}
    {% endif %}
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


{# A query of some files of a plane's table, with `filename` and `columns`. A column that a file lacks is null. #}
{% macro read_plane_files(table, paths, columns) %}
    {{ return(adapter.dispatch('read_plane_files', 'autopilot')(table, paths, columns)) }}
{% endmacro %}

{% macro duckdb__read_plane_files(table, paths, columns) %}
    {% set plane = as_glob(locations().plane) %}
    {% set files -%}
        read_parquet(
            [{% for path in paths %}{{ duckdb__literal(plane ~ '/' ~ duckdb__as_glob(path)) }}, {% endfor %}],
            union_by_name = true, hive_partitioning = false, filename = 'plane_filename'
        )
    {%- endset %}
    {% set present = run_query('select lower(column_name) from (describe from ' ~ files ~ ')').columns[0].values() %}
    select
        plane_filename as filename,
        {% for name, type in columns.items() -%}
            {{ typed(name if name in present else 'null', type) }} as {{ name }}{{ ',' if not loop.last }}
        {% endfor %}
    from {{ files }}
{% endmacro %}

{% macro spark__read_plane_files(table, paths, columns) %}
    select _metadata.file_path as filename, {{ columns | join(', ') }}
    from {{ spark_table_of(locations().plane ~ '/' ~ table, 'parquet', columns) }}
    where {{ path_in_plane('_metadata.file_path') }} in ({% for path in paths %}{{ spark__literal(path) }}{{ ', ' if not loop.last }}{% endfor %})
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


{% macro replace_view(relation, sql) %}
    {% do run_query('create or replace view ' ~ relation ~ ' as ' ~ sql) %}
{% endmacro %}
