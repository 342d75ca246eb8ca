{% set is_done = 'coalesce(array_contains(work.words, thing) or array_contains(work.files, thing), false)' %}

with work as (
    select
        *,
        count(*) over (partition by task) - 1 as peers
    from {{ ref('int_work_done') }}
),

things as (
    {% for kind in ['file', 'word'] %}
        select
            run_id,
            source,
            task,
            peers,
            '{{ kind }}' as kind,
            {{ row_for_each(kind ~ 's') }} as thing
        from work
        where peers >= 2
        {{ 'union all' if loop.first }}
    {% endfor %}
),

counted as (
    select
        *,
        count(*) over (partition by task, kind, thing) - 1 as others
    from things
),

-- What at most a tenth of the others have is rare.
by_run as (
    select
        run_id,
        source,
        min(peers) as peers,
        min(case when kind = 'file' and others <= 0.1 * peers then thing end) as rare_file,
        count(*) filter (where kind = 'word') as words,
        {{ only(sorted_list("case when kind = 'word' and others <= 0.1 * peers then thing end"), 'word',
            'word is not null') }} as rare_words
    from counted
    group by run_id, source
),

-- What six in ten of the others have is usual.
habits as (
    select
        task,
        {{ sorted_list('thing') }} as usual
    from (
        select distinct
            task,
            thing
        from counted
        where others + 1 >= 0.6 * peers and others >= 1
    ) as shared
    group by task
),

lacks as (
    select
        work.run_id,
        work.source,
        habits.usual,
        {{ only('habits.usual', 'thing', 'not (' ~ is_done ~ ')') }} as lacking
    from work
    inner join habits on work.task = habits.task
    where not work.is_large
),

signs as (
    select
        run_id,
        source,
        'rare_file' as sign,
        cast(1 as double) as strength,
        'changed ' || rare_file || ', which few or none of the ' || cast(peers as string)
        || ' other runs that passed its checks changed' as reason
    from by_run
    where rare_file is not null
    union all
    select
        run_id,
        source,
        'rare_code' as sign,
        {{ size_of('rare_words') }} / cast(words + 2 as double) as strength,
        'its change has what few others that passed its checks have, such as ' || {{ a_few('rare_words') }} as reason
    from by_run
    union all
    select
        run_id,
        source,
        'usual_work_missing' as sign,
        {{ size_of('lacking') }} / cast({{ size_of('usual') }} + 1 as double) as strength,
        'its change lacks what most others that passed its checks have, such as ' || {{ a_few('lacking') }} as reason
    from lacks
),

beside_others as (
    select
        signs.*,
        sum(signs.strength) over (partition by work.task, signs.sign) - signs.strength as of_others,
        work.peers
    from signs
    inner join work on {{ same_run('signs', 'work') }}
),

-- Where every run solves a task in its own way, none stands out.
excess as (
    select
        run_id,
        source,
        sign,
        round(strength - case when sign = 'rare_code' then of_others / peers else 0 end, 3) as strength,
        reason
    from beside_others
)

select * from excess
where strength >= 0.1
