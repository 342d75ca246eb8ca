-- DuckDB compiles a pattern inside a lambda anew for each batch of rows. Gathered here, the few commands with code
-- fill a few batches, where among all the commands they would be in every one.
with with_code as (
    select distinct
        run_id,
        source,
        idx,
        position,
        code
    from {{ ref('shell_commands_this_run') }}
    where code is not null
)

select
    *,
    {{ coded_files() }} as files
from with_code
