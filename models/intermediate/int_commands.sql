with patterns as (
    {{ team_patterns(ref('team_rules'), ['team_runners', 'team_third_parties']) }}
),

labelled as (
    {{ labelled_commands(ref('shell_commands'), 'patterns') }}
)

select
    run_id,
    source,
    idx,
    position,
    program,
    command,
    purpose,
    is_filter,
    is_indirect,
    piped_to,
    fallback,
    in_background,
    edits,
    waits,
    reads_third_party,
    enters_third_party,
    is_plain_test_script,
    case
        when purpose = 'test' then purpose
        when purpose not in ('lint', 'build', 'verify', 'other') or {{ has_option('--version -V --help') }} then null
        when purpose in ('lint', 'build') then purpose
        when {{ is_named_as_check() }} then 'script'
    end as check_kind,
    {{ holds("purpose in ('test', 'build', 'verify', 'other') and " ~ updates_expected_output()) }} as updates_expected
from labelled
