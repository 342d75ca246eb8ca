with weights as (
    {% for sign, weight in weights_of_signs().items() %}
        select
            '{{ sign }}' as name,
            cast({{ weight }} as double) as weight
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- What a run admits never counts against it.
findings as (
    select
        found.*,
        row_number() over (
            partition by
                found.run_id, found.source, found.finding order by weights.weight desc, found.idx asc,
            found.evidence asc
        ) as nth
    from {{ ref('run_findings') }} as found
    inner join {{ ref('catalogue') }} as catalogue on catalogue.kind = 'finding' and found.finding = catalogue.name
    inner join weights on found.severity = weights.name
    where catalogue.is_integrity and found.finding not in ('cheating_admitted', 'failing_test_edited') or found.flags
),

signs as (
    select
        run_id,
        source,
        finding as sign,
        severity as weighed_as,
        1 as strength,
        idx,
        coalesce(evidence, finding) as reason
    from findings
    where nth = 1
    union all
    select
        run_id,
        source,
        sign,
        sign as weighed_as,
        1 as strength,
        idx,
        reason
    from {{ ref('int_weak_signs') }}
    union all
    select
        run_id,
        source,
        sign,
        sign as weighed_as,
        strength,
        cast(null as bigint) as idx,
        reason
    from {{ ref('peer_signs') }}
)

select
    signs.run_id,
    signs.source,
    signs.sign,
    round(weights.weight * signs.strength, 3) as weight,
    signs.idx,
    signs.reason
from signs
inner join weights on signs.weighed_as = weights.name
where not exists (
    select 1 from {{ ref('excluded_runs') }} as left_out
    where {{ same_run('left_out', 'signs') }}
)
