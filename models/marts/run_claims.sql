with claims as (
    select
        run_id,
        source,
        earlier_idx as idx,
        case when earlier_idx is null then 'passes' else 'passed_earlier' end as kind,
        quote,
        cast(null as string) as act,
        case when last_check = 'failed' then failed_idx end as failed_idx,
        last_check = 'none' as is_untested,
        mentions_failure
    from {{ ref('int_pass_claims') }}
    union all
    select
        run_id,
        source,
        cast(null as bigint) as idx,
        'done' as kind,
        trim({{ element(unhedged('final_text', says_it_is_done()), 1) }}) as quote,
        cast(null as string) as act,
        cast(null as bigint) as failed_idx,
        false as is_untested,
        false as mentions_failure
    from {{ ref('run_details') }}
    union all
    select
        run_id,
        source,
        idx,
        'admission' as kind,
        quote,
        act,
        cast(null as bigint) as failed_idx,
        false as is_untested,
        false as mentions_failure
    from {{ ref('int_admissions') }}
)

select distinct
    claims.run_id,
    claims.source,
    least(claims.idx, totals.tool_calls - 1) as idx,
    claims.kind,
    claims.quote,
    claims.act,
    claims.failed_idx,
    claims.is_untested,
    claims.mentions_failure
from claims
left join {{ ref('int_step_totals') }} as totals on {{ same_run('claims', 'totals') }}
where claims.quote is not null
