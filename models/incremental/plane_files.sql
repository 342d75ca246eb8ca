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
    modified_us,
    {% if uses_store() %}
        '' as rules
    {% else %}
        -- The store knows for itself which models a rule has made stale.
        (
            select entry from {{ ref('team_rules') }}
            where rule = 'digest'
        ) as rules
    {% endif %}
from files
