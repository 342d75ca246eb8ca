{{ config(meta={'keep': 'whole'}) }}

with files as (
    {% for table in ['runs', 'spans', 'test_cases'] if execute %}
        {{ files_in(locations().plane ~ '/' ~ table, 'dt=*/[!._]*.parquet') }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    {{ path_in_plane('filename') }} as path,
    size,
    modified_us
from files
