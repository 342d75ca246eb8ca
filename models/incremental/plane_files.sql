{{ require_plane() }}
with files as (
    {% for table in plane_tables() if execute %}
        {{ files_of_table(table) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    {{ path_in_plane('filename') }} as path,
    size,
    modified_us
from files
