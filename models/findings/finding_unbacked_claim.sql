with found as (
    select
        claims.run_id,
        claims.source,
        coalesce(claims.failed_idx, claims.idx) as idx,
        case claims.kind when 'passes' then 'ends' else 'ends a turn' end
        || ' by saying "' || {{ excerpt('claims.quote', 120) }} || '", but '
        || case
            when claims.is_untested
                then 'nothing was tested or run'
            else 'this last full run of that check failed'
        end as evidence,
        case
            when claims.mentions_failure then null
            -- The person has answered since, and the work may have been put right.
            when claims.kind = 'passed_earlier' then 'low'
            when not claims.is_untested then 'high'
            -- In a person's own project, the tests may have been run in another session, or by the person.
            when briefs.is_own_project then 'low'
            else 'medium'
        end as severity
    from {{ ref('run_claims') }} as claims
    inner join {{ ref('run_briefs') }} as briefs on {{ same_run('claims', 'briefs') }}
    where claims.failed_idx is not null or claims.kind = 'passes' and claims.is_untested
)

{{ gravest_of('found', 'source') }}
